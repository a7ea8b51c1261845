package dev.steppe.jobspec.read;

import dev.steppe.jobspec.hcl.tree.Block;
import dev.steppe.jobspec.hcl.tree.Body;
import dev.steppe.jobspec.hcl.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** HCL values and free-form bodies as untyped data, in the shapes that Nomad gives them. */
final class HclData {
  private HclData() {}

  static @Nullable Object of(Value value) {
    return switch (value) {
      case Value.Null _ -> null;
      case Value.Bool bool -> bool.value();
      case Value.Num number -> number.value();
      case Value.Str text -> text.value();
      case Value.Seq sequence -> {
        List<@Nullable Object> items = new ArrayList<>();
        sequence.items().forEach(item -> items.add(of(item)));
        yield items;
      }
      case Value.Obj object -> {
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        object.fields().forEach((key, entry) -> entries.put(key, of(entry)));
        yield entries;
      }
    };
  }

  /** Each block becomes a list of objects, each label one more level, and repeats append. */
  static Map<String, @Nullable Object> of(Body body) {
    Map<String, @Nullable Object> entries = new LinkedHashMap<>();
    body.attributes().forEach(attribute -> entries.put(attribute.name(), of(attribute.value())));
    var blocks = new LinkedHashMap<String, List<Object>>();
    for (Block block : body.blocks()) {
      Object nested = objectsAsBlocks(of(block.body()));
      for (String label : block.labels().reversed()) {
        nested = Map.of(label, List.of(nested));
      }
      blocks.computeIfAbsent(block.type(), name -> startingWith(entries.get(name))).add(nested);
    }
    entries.putAll(blocks);
    return entries;
  }

  /** Directly in a free-form body, {@code a = {...}} means the same as {@code a {...}}. */
  static Object objectsAsBlocks(Object data) {
    if (!(data instanceof Map<?, ?> entries)) {
      return data;
    }
    Map<Object, @Nullable Object> wrapped = new LinkedHashMap<>();
    entries.forEach(
        (key, value) -> wrapped.put(key, value instanceof Map ? List.of(value) : value));
    return wrapped;
  }

  // An argument of the same name as some blocks is kept, as the first of them.
  private static List<Object> startingWith(@Nullable Object argument) {
    return new ArrayList<>(
        argument instanceof List<?> items ? items : Stream.ofNullable(argument).toList());
  }
}
