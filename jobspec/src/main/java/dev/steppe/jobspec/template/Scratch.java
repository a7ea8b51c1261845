package dev.steppe.jobspec.template;

import dev.steppe.jobspec.text.Names;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** {@code scratch}: values that a template keeps by name during one rendering. */
final class Scratch {
  private static final Map<String, Builtin> METHODS =
      Builtins.byName(
          List.of(
              Builtin.of("Key", 1, call -> kept(call).containsKey(call.text(0))),
              Builtin.of("Get", 1, call -> kept(call).getOrDefault(call.text(0), GoValues.NIL)),
              setter("Set", 2, call -> kept(call).put(call.text(0), call.get(1))),
              setter("SetX", 2, call -> kept(call).putIfAbsent(call.text(0), call.get(1))),
              setter("MapSet", 3, call -> map(call).put(call.text(1), call.get(2))),
              setter("MapSetX", 3, call -> map(call).putIfAbsent(call.text(1), call.get(2))),
              Builtin.of("MapValues", 1, Scratch::mapValues)));

  private final Map<String, Object> kept = new HashMap<>();

  static Builtin method(String name) {
    Builtin method = METHODS.get(name);
    if (method == null) {
      throw new RenderException(
          "scratch has no method %s.%s"
              .formatted(Names.quoted(name), Names.didYouMean(name, METHODS.keySet())));
    }
    return method;
  }

  private static Builtin setter(String name, int arguments, Consumer<Call> change) {
    return Builtin.of(
        name,
        arguments,
        call -> {
          change.accept(call);
          return "";
        });
  }

  private static Object mapValues(Call call) {
    Collection<Object> values =
        kept(call).containsKey(call.text(0)) ? map(call).values() : List.of();
    call.budget().spendOnItems(values.size());
    return List.copyOf(values);
  }

  private static Map<String, Object> kept(Call call) {
    return call.evaluator().scratch().kept;
  }

  private static Map<String, Object> map(Call call) {
    Object found = kept(call).computeIfAbsent(call.text(0), _ -> Dict.empty());
    if (found instanceof Dict dict) {
      return dict.entries();
    }
    throw RenderException.expected("a map under that name", found);
  }
}
