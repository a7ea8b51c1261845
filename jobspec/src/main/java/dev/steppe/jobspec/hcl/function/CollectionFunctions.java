package dev.steppe.jobspec.hcl.function;

import static dev.steppe.jobspec.hcl.function.FunctionDefinition.ANY_NUMBER;
import static dev.steppe.jobspec.hcl.function.FunctionDefinition.define;
import static dev.steppe.jobspec.hcl.function.FunctionDefinition.picking;

import dev.steppe.jobspec.hcl.value.Converter;
import dev.steppe.jobspec.hcl.value.Strings;
import dev.steppe.jobspec.hcl.value.Type;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.hcl.value.Value.Obj;
import dev.steppe.jobspec.hcl.value.Value.Seq;
import dev.steppe.jobspec.hcl.value.ValueException;
import dev.steppe.jobspec.hcl.value.ValueOrder;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Gatherers;

/** Functions of lists and maps. */
final class CollectionFunctions {
  private static final int LONGEST_RANGE = 1024;

  private CollectionFunctions() {}

  static List<FunctionDefinition> all() {
    return List.of(
        define("chunklist", 2, CollectionFunctions::chunks),
        define("coalesce", 1, ANY_NUMBER, CollectionFunctions::firstNotNull),
        define("coalescelist", 1, ANY_NUMBER, CollectionFunctions::firstNotEmpty),
        define("compact", 1, CollectionFunctions::compact),
        define("concat", 1, ANY_NUMBER, CollectionFunctions::concat),
        define("contains", 2, in -> Value.of(in.sequence(0).items().contains(in.get(1)))),
        define("distinct", 1, CollectionFunctions::distinct),
        picking("element", 2, CollectionFunctions::element),
        define("flatten", 1, in -> Value.tuple(flatten(in.sequence(0), new ArrayList<>()))),
        picking("index", 2, CollectionFunctions::index),
        define(
            "keys",
            1,
            in ->
                partsOf(
                    in.mapping(0),
                    in.mapping(0).fields().keySet().stream().map(Value::of).toList())),
        picking("length", 1, CollectionFunctions::length),
        picking("lookup", 3, CollectionFunctions::lookup),
        define("merge", 0, ANY_NUMBER, CollectionFunctions::merge),
        define("range", 1, 3, CollectionFunctions::range),
        define("reverse", 1, CollectionFunctions::reverse),
        define("slice", 3, CollectionFunctions::slice),
        define("sort", 1, CollectionFunctions::sort),
        define("values", 1, in -> partsOf(in.mapping(0), in.mapping(0).fields().values())),
        define("zipmap", 2, CollectionFunctions::zip));
  }

  static Seq list(Collection<? extends Value> items) {
    return new Seq(Seq.Kind.LIST, List.copyOf(items));
  }

  static Seq strings(List<String> items) {
    return list(items.stream().map(item -> Value.of(Strings.normalize(item))).toList());
  }

  private static Seq like(Seq original, List<Value> items) {
    return original.kind() == Seq.Kind.TUPLE ? Value.tuple(items) : list(items);
  }

  private static Seq partsOf(Obj obj, Collection<? extends Value> parts) {
    return obj.kind() == Obj.Kind.MAP ? list(parts) : Value.tuple(List.copyOf(parts));
  }

  private static Value chunks(Arguments in) {
    List<Value> items = in.uniform(0);
    int size = in.integer(1, 0, Integer.MAX_VALUE);
    int window = Math.max(1, size == 0 ? items.size() : Math.min(size, items.size()));
    return list(
        items.stream()
            .gather(Gatherers.windowFixed(window))
            .map(CollectionFunctions::list)
            .toList());
  }

  private static Value firstNotNull(Arguments in) {
    return in.converter().unify(in.values()).stream()
        .filter(value -> !(value instanceof Value.Null))
        .findFirst()
        .orElseThrow(() -> new ValueException("every argument is null"));
  }

  private static Value firstNotEmpty(Arguments in) {
    return in
        .from(0, i -> in.get(i) instanceof Value.Null ? list(List.of()) : in.ordered(i))
        .stream()
        .filter(seq -> !seq.items().isEmpty())
        .findFirst()
        .orElseThrow(() -> new ValueException("every argument is empty"));
  }

  private static Value compact(Arguments in) {
    Seq texts =
        in.read(
            0,
            value ->
                Converter.sequence(
                    in.converter().convert(value, new Type.ListOf(Type.Simple.STRING))));
    return list(
        texts.items().stream()
            .filter(item -> item instanceof Value.Str(String text) && !text.isEmpty())
            .toList());
  }

  private static Value concat(Arguments in) {
    List<Seq> parts = in.from(0, in::ordered);
    List<Value> items = parts.stream().flatMap(part -> part.items().stream()).toList();
    boolean lists = parts.stream().allMatch(part -> part.kind() == Seq.Kind.LIST);
    return lists && Type.common(items).isPresent()
        ? list(in.converter().unify(items))
        : Value.tuple(items);
  }

  private static Value distinct(Arguments in) {
    List<Value> items = in.uniform(0);
    in.converter().spendOnSorting(items);
    var seen = new TreeSet<>(ValueOrder::compare);
    return list(items.stream().filter(seen::add).toList());
  }

  private static Value element(Arguments in) {
    List<Value> items = in.ordered(0).items();
    if (items.isEmpty()) {
      throw new ArgumentException(0, "the list is empty");
    }
    return items.get(in.whole(1).mod(BigInteger.valueOf(items.size())).intValue());
  }

  private static List<Value> flatten(Seq seq, List<Value> into) {
    for (Value item : seq.items()) {
      if (item instanceof Seq inner) {
        flatten(inner, into);
      } else {
        into.add(item);
      }
    }
    return into;
  }

  // Nomad's documentation describes a search, but the function it ships is collection[key].
  private static Value index(Arguments in) {
    if (in.get(0) instanceof Obj obj && obj.kind() == Obj.Kind.MAP) {
      Value found = obj.fields().get(key(in));
      if (found == null) {
        throw new ArgumentException(1, "the map has no such key");
      }
      return found;
    }
    if (!(in.get(1) instanceof Value.Num position)) {
      throw new ArgumentException(
          1, "a number is required, because index(list, n) gives the element at position n");
    }
    return in.ordered(0).item(position);
  }

  private static Value length(Arguments in) {
    return switch (in.get(0)) {
      case Seq seq -> Value.of(seq.items().size());
      case Obj obj -> Value.of(obj.fields().size());
      default ->
          throw new ArgumentException(
              0, "a list, a set or a map is required (for a string, use strlen)");
    };
  }

  private static Value lookup(Arguments in) {
    Obj obj = in.mapping(0);
    Value fallback = in.get(2);
    if (obj.kind() == Obj.Kind.MAP && !obj.fields().isEmpty()) {
      Type element = Type.of(in.budget().spendOn(obj.fields().firstEntry().getValue()));
      fallback = in.read(2, value -> in.converter().convert(in.budget().spendOn(value), element));
    }
    return obj.fields().getOrDefault(key(in), fallback);
  }

  private static String key(Arguments in) {
    String key = in.string(1);
    in.budget().spendText(key.length());
    return key;
  }

  private static Value merge(Arguments in) {
    SortedMap<String, Value> fields = new TreeMap<>();
    boolean maps = in.size() > 0;
    for (int i = 0; i < in.size(); i++) {
      if (!(in.get(i) instanceof Value.Null)) {
        fields.putAll(in.mapping(i).fields());
        maps &= in.mapping(i).kind() == Obj.Kind.MAP;
      }
    }
    boolean uniform = maps && in.values().stream().map(Type::of).distinct().count() == 1;
    return new Obj(uniform ? Obj.Kind.MAP : Obj.Kind.OBJECT, fields);
  }

  private static Value range(Arguments in) {
    Value.Num start = in.size() == 1 ? Value.of(0) : in.number(0);
    Value.Num limit = in.number(in.size() == 1 ? 0 : 1);
    int towards = limit.value().compareTo(start.value());
    Value.Num step = in.size() == 3 ? in.number(2) : Value.of(towards < 0 ? -1 : 1);
    int direction = step.value().signum();
    if (direction == 0 || direction == -towards) {
      throw new ArgumentException(2, "the step must lead from the start towards the limit");
    }
    List<Value> items = new ArrayList<>();
    for (Value.Num next = start;
        limit.value().compareTo(next.value()) == direction;
        next = in.numbers().add(next, step)) {
      if (items.size() == LONGEST_RANGE) {
        throw new ValueException("it may make at most " + LONGEST_RANGE + " numbers");
      }
      in.budget().spend(1);
      items.add(next);
    }
    return list(items);
  }

  // Nomad's documentation describes reversing a list, but the function it ships reverses a string.
  private static Value reverse(Arguments in) {
    return in.get(0) instanceof Seq seq
        ? like(seq, seq.items().reversed())
        : Value.of(Strings.normalize(StringFunctions.reverse(in)));
  }

  private static Value slice(Arguments in) {
    Seq seq = in.ordered(0);
    int start = in.integer(1, 0, seq.items().size());
    return like(seq, seq.items().subList(start, in.integer(2, start, seq.items().size())));
  }

  private static Value sort(Arguments in) {
    List<Value> items = strings(in.strings(0)).items();
    in.converter().spendOnSorting(items);
    return list(items.stream().sorted(ValueOrder::compare).toList());
  }

  private static Value zip(Arguments in) {
    List<String> keys = in.strings(0);
    Seq values = in.ordered(1);
    if (keys.size() != values.items().size()) {
      throw new ValueException(
          "there are " + keys.size() + " keys but " + values.items().size() + " values");
    }
    SortedMap<String, Value> fields = new TreeMap<>();
    for (int i = 0; i < keys.size(); i++) {
      fields.put(keys.get(i), values.items().get(i));
    }
    return new Obj(values.kind() == Seq.Kind.LIST ? Obj.Kind.MAP : Obj.Kind.OBJECT, fields);
  }
}
