package dev.steppe.jobspec.hcl.function;

import dev.steppe.jobspec.hcl.value.Strings;
import dev.steppe.jobspec.hcl.value.Value;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A function, and how many arguments it takes.
 *
 * @param picks it only looks up part of an argument, so a large argument costs no more than a small
 */
record FunctionDefinition(
    String name, int fewest, int most, boolean picks, Function<Arguments, Value> body) {
  static final int ANY_NUMBER = Integer.MAX_VALUE;

  static FunctionDefinition define(String name, int count, Function<Arguments, Value> body) {
    return define(name, count, count, body);
  }

  static FunctionDefinition define(
      String name, int fewest, int most, Function<Arguments, Value> body) {
    return new FunctionDefinition(name, fewest, most, false, body);
  }

  static FunctionDefinition picking(String name, int count, Function<Arguments, Value> body) {
    return new FunctionDefinition(name, count, count, true, body);
  }

  static FunctionDefinition text(String name, int count, Function<Arguments, String> body) {
    return define(name, count, arguments -> Value.of(Strings.normalize(body.apply(arguments))));
  }

  /** A function from one string to another. */
  static FunctionDefinition text(String name, UnaryOperator<String> body) {
    return text(name, 1, arguments -> body.apply(arguments.string(0)));
  }
}
