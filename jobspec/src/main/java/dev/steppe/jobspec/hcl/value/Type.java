package dev.steppe.jobspec.hcl.value;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** A variable's declared type, or the type that a value has. */
public sealed interface Type {
  /** The types with no parts. ANY is also the type of null, and of an empty list's elements. */
  enum Simple implements Type {
    ANY,
    BOOL,
    NUMBER,
    STRING
  }

  /** {@code list(element)}. */
  record ListOf(Type element) implements Type {}

  /** {@code set(element)}. */
  record SetOf(Type element) implements Type {}

  /** {@code map(element)}. */
  record MapOf(Type element) implements Type {}

  /** {@code tuple([...])}. */
  record TupleOf(List<Type> elements) implements Type {}

  /** <code>object({...})</code>. */
  record ObjectOf(SortedMap<String, Type> attributes) implements Type {}

  static Type of(Value value) {
    return switch (value) {
      case Value.Null _ -> Simple.ANY;
      case Value.Bool _ -> Simple.BOOL;
      case Value.Num _ -> Simple.NUMBER;
      case Value.Str _ -> Simple.STRING;
      case Value.Seq seq ->
          switch (seq.kind()) {
            case TUPLE -> new TupleOf(ofEach(seq.items()));
            case LIST -> new ListOf(common(seq.items()).orElse(Simple.ANY));
            case SET -> new SetOf(common(seq.items()).orElse(Simple.ANY));
          };
      case Value.Obj obj when obj.kind() == Value.Obj.Kind.MAP ->
          new MapOf(common(obj.fields().values()).orElse(Simple.ANY));
      case Value.Obj obj -> {
        SortedMap<String, Type> attributes = new TreeMap<>();
        obj.fields().forEach((name, field) -> attributes.put(name, of(field)));
        yield new ObjectOf(attributes);
      }
    };
  }

  /** The one type that all these values can be converted to, if there is one. */
  static Optional<Type> common(Collection<Value> values) {
    return Unifier.unify(ofEach(values));
  }

  private static List<Type> ofEach(Collection<Value> values) {
    return values.stream().map(Type::of).toList();
  }
}
