package dev.steppe.jobspec.hcl.eval;

import dev.steppe.jobspec.hcl.function.Functions;
import dev.steppe.jobspec.hcl.value.Value;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an expression can see.
 *
 * @param functions absent where only constants are allowed
 * @param defersUnknown whether any other name is kept as text, for a node to resolve
 * @param bindings the names of enclosing loops and dynamic blocks, innermost first
 */
record ExpressionScope(
    Map<String, NamedValues> namespaces,
    @Nullable Functions functions,
    boolean defersUnknown,
    @Nullable Binding bindings) {
  static final ExpressionScope CONSTANT = new ExpressionScope(Map.of(), null, false, null);

  record Binding(String name, Value value, @Nullable Binding outer) {}

  ExpressionScope with(String name, Value value) {
    return new ExpressionScope(
        namespaces, functions, defersUnknown, new Binding(name, value, bindings));
  }

  @Nullable Value bound(String name) {
    for (Binding binding = bindings; binding != null; binding = binding.outer()) {
      if (binding.name().equals(name)) {
        return binding.value();
      }
    }
    return null;
  }
}
