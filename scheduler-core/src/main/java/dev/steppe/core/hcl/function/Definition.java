package dev.steppe.core.hcl.function;

import dev.steppe.core.hcl.value.Strings;
import dev.steppe.core.hcl.value.Value;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A function, and how many arguments it takes.
 *
 * @param picks it only looks up part of an argument, so a large argument costs no more than a small
 */
record Definition(
    String name, int fewest, int most, boolean picks, Function<Arguments, Value> body) {
  static final int ANY_NUMBER = Integer.MAX_VALUE;

  static Definition define(String name, int count, Function<Arguments, Value> body) {
    return define(name, count, count, body);
  }

  static Definition define(String name, int fewest, int most, Function<Arguments, Value> body) {
    return new Definition(name, fewest, most, false, body);
  }

  static Definition picking(String name, int count, Function<Arguments, Value> body) {
    return new Definition(name, count, count, true, body);
  }

  static Definition text(String name, int count, Function<Arguments, String> body) {
    return define(name, count, arguments -> Value.of(Strings.normalize(body.apply(arguments))));
  }

  /** A function from one string to another. */
  static Definition text(String name, UnaryOperator<String> body) {
    return text(name, 1, arguments -> body.apply(arguments.string(0)));
  }
}
