package dev.steppe.jobspec.template;

import dev.steppe.jobspec.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The variables that are in view while one template runs, innermost last. */
final class VariableScope {
  private final List<String> names = new ArrayList<>();
  private final List<Object> values = new ArrayList<>();
  private final RenderBudget budget;

  VariableScope(Object dot, RenderBudget budget) {
    this.budget = budget;
    names.add("$");
    values.add(dot);
  }

  Object get(String name) {
    return values.get(find(name));
  }

  void set(String name, Object value, boolean declares) {
    if (declares) {
      names.add(name);
      values.add(value);
    } else {
      values.set(find(name), value);
    }
  }

  /** Does work whose declarations end with it. */
  <T> T nested(Supplier<T> work) {
    int outer = names.size();
    T result = budget.deeper(work);
    names.subList(outer, names.size()).clear();
    values.subList(outer, values.size()).clear();
    return result;
  }

  private int find(String name) {
    budget.spendOnText(names.size() + (long) name.length());
    int index = names.lastIndexOf(name);
    if (index < 0) {
      throw new RenderException("the variable %s has no value yet".formatted(Names.quoted(name)));
    }
    return index;
  }
}
