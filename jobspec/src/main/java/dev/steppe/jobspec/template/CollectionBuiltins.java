package dev.steppe.jobspec.template;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Functions that search, group and reshape lists and maps. */
final class CollectionBuiltins {
  private CollectionBuiltins() {}

  static List<Builtin> all() {
    return List.of(
        Builtin.of("contains", 2, call -> holds(call, call.get(1), call.get(0))),
        Builtin.of("in", 2, call -> holds(call, call.get(0), call.get(1))),
        Builtin.of("containsAll", 2, call -> !held(call).contains(false)),
        Builtin.of("containsAny", 2, call -> held(call).contains(true)),
        Builtin.of("containsNone", 2, call -> !held(call).contains(true)),
        Builtin.of("containsNotAll", 2, call -> held(call).contains(false)),
        Builtin.of("byTag", 1, call -> grouped(call, CollectionBuiltins::underTags)),
        Builtin.of("byKey", 1, call -> grouped(call, CollectionBuiltins::underFolder)),
        Builtin.of("byPort", 1, call -> grouped(call, item -> underPort(call, item))),
        Builtin.of("explode", 1, CollectionBuiltins::explode),
        Builtin.of("explodeMap", 1, call -> nested(call, call.dict(0).entries())),
        Builtin.of("mergeMap", 2, call -> merged(call, call.dict(0), call.dict(1), false)),
        Builtin.of(
            "mergeMapWithOverride", 2, call -> merged(call, call.dict(0), call.dict(1), true)));
  }

  static boolean holds(Call call, Object collection, Object wanted) {
    Object sought = GoValues.plain(wanted);
    int size = sought instanceof String text ? text.length() : 0;
    if (GoValues.plain(collection) instanceof String text) {
      call.budget().spendOnText((long) text.length() * (size / 8));
      return sought instanceof String part && text.contains(part);
    }
    if (!(collection instanceof List<?> list)) {
      return false;
    }
    call.budget().spend(list.size() * (1L + size / 64));
    boolean scalar = sought instanceof String || sought instanceof Number;
    return scalar && list.stream().map(GoValues::plain).anyMatch(sought::equals);
  }

  private static List<Boolean> held(Call call) {
    return call.list(0).stream().map(wanted -> holds(call, call.get(1), wanted)).toList();
  }

  private static Dict grouped(Call call, Function<Object, Map<String, Object>> placesOf) {
    Map<String, List<Object>> groups = new TreeMap<>();
    for (Object item : call.list(0)) {
      placesOf
          .apply(item)
          .forEach((name, member) -> {
            call.budget().spendOnItems(1);
            groups.computeIfAbsent(name, _ -> new ArrayList<>()).add(member);
          });
    }
    return Dict.of(groups, List.of());
  }

  private static Map<String, Object> underTags(Object service) {
    Map<String, Object> places = new HashMap<>();
    if (GoValues.field(service, "Tags", true) instanceof List<?> tags) {
      tags.forEach(tag -> places.put(Call.asText(tag), service));
    }
    return places;
  }

  private static Map<String, Object> underPort(Call call, Object service) {
    return Map.of(call.print(GoValues.field(service, "Port", true)), service);
  }

  private static Map<String, Object> underFolder(Object pair) {
    String[] path = Call.asText(GoValues.field(pair, "Key", true)).split("/", 2);
    if (path.length < 2 || path[1].isEmpty() || !(pair instanceof Struct struct)) {
      return Map.of();
    }
    Map<String, Object> fields = new LinkedHashMap<>(struct.fields());
    fields.put("Key", path[1]);
    return Map.of(path[0], new Struct(fields, null));
  }

  private static Dict explode(Call call) {
    Map<String, Object> flat = new TreeMap<>();
    for (Object pair : call.list(0)) {
      flat.put(Call.asText(GoValues.field(pair, "Key", true)), GoValues.field(pair, "Value", true));
    }
    return nested(call, flat);
  }

  /** Turns each slash in a key into a level of nesting. */
  private static Dict nested(Call call, Map<String, Object> flat) {
    Dict root = Dict.empty();
    Set<Object> made = Collections.newSetFromMap(new IdentityHashMap<>());
    flat.forEach((key, value) -> {
      call.budget().spendOnItems(1 + key.length() / 32);
      List<String> path = TextBuiltins.split(call, key, "/");
      Dict folder = root;
      for (String name : path.subList(0, path.size() - 1)) {
        if (!folder.entries().containsKey(name)) {
          folder.entries().put(name, Dict.empty());
          made.add(folder.get(name));
        }
        if (!(folder.get(name) instanceof Dict inner) || !made.contains(inner)) {
          throw new RenderException("a key is both a value and a folder");
        }
        folder = inner;
      }
      if (!path.getLast().isEmpty()) {
        folder.entries().put(path.getLast(), value);
      }
    });
    return root;
  }

  private static Dict merged(Call call, Dict base, Dict more, boolean override) {
    call.budget().spendOnItems((long) base.entries().size() + more.entries().size());
    Dict all = Dict.of(base.entries(), GoValues.NIL);
    more.entries()
        .forEach((key, value) -> {
          if (all.get(key) instanceof Dict a && value instanceof Dict b) {
            all.entries().put(key, call.budget().deeper(() -> merged(call, a, b, override)));
          } else if (override || !GoValues.isTrue(all.get(key))) {
            all.entries().put(key, value);
          }
        });
    return all;
  }
}
