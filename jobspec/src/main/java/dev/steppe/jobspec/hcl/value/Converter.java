package dev.steppe.jobspec.hcl.value;

import dev.steppe.jobspec.hcl.value.Value.Obj;
import dev.steppe.jobspec.hcl.value.Value.Seq;
import dev.steppe.jobspec.text.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;

/** HCL's automatic conversions. Each throws {@link ValueException} for a value it cannot take. */
public final class Converter {
  private final EvaluationBudget budget;

  public Converter(EvaluationBudget budget) {
    this.budget = budget;
  }

  public static String string(Value value) {
    return switch (value) {
      case Value.Str(String text) -> text;
      case Value.Num number -> number.text();
      case Value.Bool(boolean truth) -> Boolean.toString(truth);
      default -> throw required("a string", value);
    };
  }

  public static boolean bool(Value value) {
    return switch (value) {
      case Value.Bool(boolean truth) -> truth;
      case Value.Str(String text) when text.equals("true") || text.equals("1") -> true;
      case Value.Str(String text) when text.equals("false") || text.equals("0") -> false;
      default -> throw required("true or false", value);
    };
  }

  public Value.Num number(Value value) {
    return switch (value) {
      case Value.Num number -> number;
      case Value.Str(String text) -> new Numbers(budget).parse(text);
      default -> throw required("a number", value);
    };
  }

  public static Seq sequence(Value value) {
    if (value instanceof Seq seq) {
      return seq;
    }
    throw required("a list", value);
  }

  public static Obj mapping(Value value) {
    if (value instanceof Obj obj) {
      return obj;
    }
    throw required("a map or an object", value);
  }

  /** The value as the given type. Null is a value of every type. */
  public Value convert(Value value, Type type) {
    budget.spend(1);
    if (value instanceof Value.Null) {
      return value;
    }
    return switch (type) {
      case Type.Simple.ANY -> value;
      case Type.Simple.BOOL -> Value.of(bool(value));
      case Type.Simple.NUMBER -> number(value);
      case Type.Simple.STRING -> Value.of(string(value));
      case Type.ListOf(Type element) ->
          new Seq(Seq.Kind.LIST, elements(sequence(value).items(), element));
      case Type.SetOf(Type element) -> set(elements(sequence(value).items(), element));
      case Type.MapOf(Type element) -> map(mapping(value), element);
      case Type.TupleOf tuple -> tuple(sequence(value).items(), tuple.elements());
      case Type.ObjectOf object -> object(mapping(value), object.attributes());
    };
  }

  /** The values, converted to the one type that suits them all. */
  public List<Value> unify(Collection<Value> values) {
    values.forEach(budget::spendOn);
    Type common =
        Type.common(values)
            .orElseThrow(() -> new ValueException("all the values must have the same type"));
    return values.stream().map(value -> convert(value, common)).toList();
  }

  /** A set of values that have one type already. */
  public Seq set(Collection<Value> values) {
    spendOnSorting(values);
    var sorted = new TreeSet<>(ValueOrder::compare);
    sorted.addAll(values);
    return new Seq(Seq.Kind.SET, List.copyOf(sorted));
  }

  /** Counts the comparisons that sorting these values takes, beyond reading each once. */
  public void spendOnSorting(Collection<Value> values) {
    for (int size = values.size(); size > 1; size /= 16) {
      values.forEach(budget::spendOn);
    }
  }

  private List<Value> elements(Collection<Value> values, Type type) {
    List<Value> converted = new ArrayList<>();
    for (Value value : values) {
      converted.add(part(() -> "element " + converted.size(), value, type));
    }
    return isOpen(type) ? unify(converted) : converted;
  }

  private Obj map(Obj obj, Type type) {
    List<Value> values = new ArrayList<>();
    obj.fields()
        .forEach(
            (key, value) -> values.add(part(() -> "element " + Names.quoted(key), value, type)));
    List<Value> converted = isOpen(type) ? unify(values) : values;
    SortedMap<String, Value> fields = new TreeMap<>();
    obj.fields().keySet().forEach(key -> fields.put(key, converted.get(fields.size())));
    return new Obj(Obj.Kind.MAP, fields);
  }

  private Seq tuple(List<Value> values, List<Type> types) {
    if (values.size() != types.size()) {
      throw new ValueException("a tuple of length " + types.size() + " is required");
    }
    List<Value> converted = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      converted.add(part(() -> "element " + converted.size(), values.get(i), types.get(i)));
    }
    return Value.tuple(converted);
  }

  private Obj object(Obj obj, Map<String, Type> attributes) {
    SortedMap<String, Value> fields = new TreeMap<>();
    attributes.forEach((name, type) -> {
      Value value = obj.fields().get(name);
      if (value == null) {
        throw new ValueException("attribute " + Names.quoted(name) + " is required");
      }
      fields.put(name, part(() -> "attribute " + Names.quoted(name), value, type));
    });
    return Value.object(fields);
  }

  /** Whether a type leaves a part of itself to be settled by the values. */
  private boolean isOpen(Type type) {
    budget.spend(1);
    return type == Type.Simple.ANY || Unifier.parts(type).stream().anyMatch(this::isOpen);
  }

  private Value part(Supplier<String> place, Value value, Type type) {
    try {
      return convert(value, type);
    } catch (ValueException e) {
      throw new ValueException(place.get() + ": " + e.getMessage());
    }
  }

  private static ValueException required(String wanted, Value given) {
    String name = given.typeName();
    String article = given instanceof Value.Null ? "" : name.startsWith("o") ? "an " : "a ";
    return new ValueException(wanted + " is required, not " + article + name);
  }
}
