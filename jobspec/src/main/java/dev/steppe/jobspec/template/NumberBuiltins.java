package dev.steppe.jobspec.template;

import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Arithmetic and parsing. {@code subtract 2 5} is 3, so that {@code 5 | subtract 2} reads well. */
final class NumberBuiltins {
  private NumberBuiltins() {}

  static List<Builtin> all() {
    return List.of(
        arithmetic("add", Long::sum, Double::sum),
        arithmetic("subtract", (a, b) -> a - b, (a, b) -> a - b),
        arithmetic("multiply", (a, b) -> a * b, (a, b) -> a * b),
        arithmetic("divide", (a, b) -> a / divisor(b), (a, b) -> a / b),
        arithmetic("minimum", Math::min, Math::min),
        arithmetic("maximum", Math::max, Math::max),
        Builtin.of("modulo", 2, call -> call.whole(1) % divisor(call.whole(0))),
        Builtin.onText("parseInt", NumberBuiltins::parseInt),
        Builtin.onText("parseUint", NumberBuiltins::parseUnsigned),
        Builtin.onText(
            "parseFloat",
            text ->
                text.isEmpty()
                    ? 0.0
                    : Literals.fraction(text)
                        .orElseThrow(() -> new RenderException("the text is not a number"))),
        Builtin.onText("parseBool", NumberBuiltins::parseBool),
        new Builtin("loop", 1, 2, NumberBuiltins::loop));
  }

  static long divisor(long number) {
    if (number == 0) {
      throw new RenderException("division by zero");
    }
    return number;
  }

  static List<Long> between(Call call, long from, long to) {
    call.budget().spendOnItems((long) ((double) to - from));
    return LongStream.range(from, to).boxed().toList();
  }

  private static Builtin arithmetic(
      String name, LongBinaryOperator onWhole, DoubleBinaryOperator onFractions) {
    return Builtin.of(
        name,
        2,
        call -> {
          if (call.get(1) instanceof Long a && call.get(0) instanceof Long b) {
            return onWhole.applyAsLong(a, b);
          }
          return onFractions.applyAsDouble(number(call.get(1)), number(call.get(0)));
        });
  }

  private static double number(Object value) {
    if (value instanceof Number number) {
      return number.doubleValue();
    }
    throw RenderException.expected("a number", value);
  }

  private static long parseInt(String text) {
    try {
      return text.isEmpty() ? 0 : Long.parseLong(text);
    } catch (NumberFormatException _) {
      throw new RenderException("the text is not a whole number");
    }
  }

  private static long parseUnsigned(String text) {
    long number = parseInt(text);
    if (number < 0) {
      throw new RenderException("the number is negative");
    }
    return number;
  }

  private static boolean parseBool(String text) {
    return switch (text) {
      case "1", "t", "T", "true", "True", "TRUE" -> true;
      case "", "0", "f", "F", "false", "False", "FALSE" -> false;
      default -> throw new RenderException("the text is neither true nor false");
    };
  }

  private static List<Long> loop(Call call) {
    List<Long> bounds =
        IntStream.range(0, call.count())
            .mapToObj(i -> call.get(i) instanceof String text ? parseInt(text) : call.whole(i))
            .toList();
    return between(call, bounds.size() == 1 ? 0 : bounds.getFirst(), bounds.getLast());
  }
}
