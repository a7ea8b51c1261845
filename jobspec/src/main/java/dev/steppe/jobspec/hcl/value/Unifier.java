package dev.steppe.jobspec.hcl.value;

import dev.steppe.jobspec.hcl.value.Type.ListOf;
import dev.steppe.jobspec.hcl.value.Type.MapOf;
import dev.steppe.jobspec.hcl.value.Type.ObjectOf;
import dev.steppe.jobspec.hcl.value.Type.SetOf;
import dev.steppe.jobspec.hcl.value.Type.Simple;
import dev.steppe.jobspec.hcl.value.Type.TupleOf;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Finds the type that several others can all become, as the two results of a conditional must. */
final class Unifier {
  private Unifier() {}

  static Optional<Type> unify(List<Type> all) {
    List<Type> types = all.stream().filter(type -> type != Simple.ANY).toList();
    if (types.size() <= 1) {
      return Optional.of(types.isEmpty() ? Simple.ANY : types.getFirst());
    }
    if (types.stream().allMatch(Simple.class::isInstance)) {
      boolean same = types.stream().allMatch(types.getFirst()::equals);
      return same
          ? Optional.of(types.getFirst())
          : Optional.<Type>of(Simple.STRING).filter(types::contains);
    }
    if (types.stream().allMatch(type -> type instanceof ObjectOf || type instanceof MapOf)) {
      return sameAttributes(types)
          ? attributeByAttribute(types)
          : unify(parts(types)).map(MapOf::new);
    }
    if (types.stream()
        .anyMatch(
            type -> type instanceof Simple || type instanceof ObjectOf || type instanceof MapOf)) {
      return Optional.empty();
    }
    if (sameLength(types)) {
      return columns(types).map(TupleOf::new);
    }
    boolean set =
        types.stream().anyMatch(SetOf.class::isInstance)
            && types.stream().noneMatch(ListOf.class::isInstance);
    return unify(parts(types)).map(element -> set ? new SetOf(element) : new ListOf(element));
  }

  private static boolean sameAttributes(List<Type> types) {
    return types.getFirst() instanceof ObjectOf first
        && types.stream()
            .allMatch(type ->
                type instanceof ObjectOf object
                    && object.attributes().keySet().equals(first.attributes().keySet()));
  }

  private static boolean sameLength(List<Type> types) {
    return types.getFirst() instanceof TupleOf first
        && types.stream()
            .allMatch(type ->
                type instanceof TupleOf tuple
                    && tuple.elements().size() == first.elements().size());
  }

  private static Optional<Type> attributeByAttribute(List<Type> types) {
    return columns(types)
        .map(columns -> {
          SortedMap<String, Type> attributes = new TreeMap<>();
          for (String name : ((ObjectOf) types.getFirst()).attributes().keySet()) {
            attributes.put(name, columns.get(attributes.size()));
          }
          return new ObjectOf(attributes);
        });
  }

  /** Unifies the first parts of all the types, then their second parts, and so on. */
  private static Optional<List<Type>> columns(List<Type> types) {
    List<List<Type>> rows = types.stream().map(type -> List.copyOf(parts(type))).toList();
    List<Type> columns = new ArrayList<>();
    while (columns.size() < rows.getFirst().size()) {
      Optional<Type> column = unify(rows.stream().map(row -> row.get(columns.size())).toList());
      if (column.isEmpty()) {
        return Optional.empty();
      }
      columns.add(column.get());
    }
    return Optional.of(columns);
  }

  private static List<Type> parts(List<Type> types) {
    return types.stream().flatMap(type -> parts(type).stream()).toList();
  }

  static Collection<Type> parts(Type type) {
    return switch (type) {
      case Simple _ -> List.of();
      case ListOf(Type element) -> List.of(element);
      case SetOf(Type element) -> List.of(element);
      case MapOf(Type element) -> List.of(element);
      case TupleOf tuple -> tuple.elements();
      case ObjectOf object -> object.attributes().values();
    };
  }
}
