package dev.steppe.jobspec.hcl.function;

import static dev.steppe.jobspec.hcl.function.CollectionFunctions.list;
import static dev.steppe.jobspec.hcl.function.FunctionDefinition.ANY_NUMBER;
import static dev.steppe.jobspec.hcl.function.FunctionDefinition.define;

import dev.steppe.jobspec.hcl.value.Converter;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.hcl.value.Value.Seq;
import dev.steppe.jobspec.hcl.value.ValueOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Functions of sets. */
final class SetFunctions {
  private SetFunctions() {}

  static List<FunctionDefinition> all() {
    return List.of(
        define("setintersection", 1, ANY_NUMBER, SetFunctions::intersection),
        define("setproduct", 2, ANY_NUMBER, SetFunctions::product),
        define(
            "setunion",
            1,
            ANY_NUMBER,
            in -> in.converter().set(alike(in).stream().flatMap(List::stream).toList())));
  }

  /** The elements of each argument, all converted to one type. */
  private static List<List<Value>> alike(Arguments in) {
    List<Value> lists = in.from(0, i -> list(in.uniform(i)));
    return in.converter().unify(lists).stream()
        .map(each -> Converter.sequence(each).items())
        .toList();
  }

  private static Value intersection(Arguments in) {
    List<List<Value>> sets = alike(in);
    List<Value> common = sets.getFirst();
    for (List<Value> set : sets.subList(1, sets.size())) {
      in.converter().spendOnSorting(common);
      in.converter().spendOnSorting(set);
      Set<Value> members = new TreeSet<>(ValueOrder::compare);
      members.addAll(set);
      common = common.stream().filter(members::contains).toList();
    }
    return in.converter().set(common);
  }

  private static Value product(Arguments in) {
    List<List<Value>> rows = List.of(List.of());
    for (List<Value> factor : in.from(0, in::uniform)) {
      List<List<Value>> longer = new ArrayList<>();
      for (List<Value> row : rows) {
        in.budget().spend((row.size() + 3L) * factor.size());
        for (Value item : factor) {
          List<Value> next = new ArrayList<>(row);
          next.add(item);
          longer.add(next);
        }
      }
      rows = longer;
    }
    List<Value> tuples = rows.stream().<Value>map(Value::tuple).toList();
    boolean anySet = in.from(0, in::sequence).stream().anyMatch(seq -> seq.kind() == Seq.Kind.SET);
    return anySet ? in.converter().set(tuples) : list(tuples);
  }
}
