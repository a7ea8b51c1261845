package dev.steppe.jobspec.hcl.function;

import static dev.steppe.jobspec.hcl.function.FunctionDefinition.ANY_NUMBER;
import static dev.steppe.jobspec.hcl.function.FunctionDefinition.define;

import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.hcl.value.ValueOrder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.List;

/** Functions of numbers. */
final class NumberFunctions {
  private static final String DIGITS =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  private static final int CASELESS_BASES = 36;
  private static final int MOST_DIGITS = 1000;

  private NumberFunctions() {}

  static List<FunctionDefinition> all() {
    return List.of(
        define("abs", 1, in -> Value.of(in.number(0).value().abs())),
        define("ceil", 1, in -> Value.of(in.number(0).value().setScale(0, RoundingMode.CEILING))),
        define("floor", 1, in -> Value.of(in.number(0).value().setScale(0, RoundingMode.FLOOR))),
        define(
            "log",
            2,
            in -> in.numbers().of(StrictMath.log(real(in, 0)) / StrictMath.log(real(in, 1)))),
        define(
            "max",
            1,
            ANY_NUMBER,
            in -> Collections.max(in.from(0, in::number), ValueOrder::compare)),
        define(
            "min",
            1,
            ANY_NUMBER,
            in -> Collections.min(in.from(0, in::number), ValueOrder::compare)),
        define("parseint", 2, NumberFunctions::parseInt),
        define("pow", 2, in -> in.numbers().of(StrictMath.pow(real(in, 0), real(in, 1)))),
        define("signum", 1, in -> Value.of(in.whole(0).signum())));
  }

  private static double real(Arguments in, int index) {
    return in.number(index).value().doubleValue();
  }

  private static Value parseInt(Arguments in) {
    if (!(in.get(0) instanceof Value.Str(String text))) {
      throw new ArgumentException(0, "a string is required");
    }
    int base = in.integer(1, 2, DIGITS.length());
    String digits = text.startsWith("-") || text.startsWith("+") ? text.substring(1) : text;
    if (digits.isEmpty() || digits.length() > MOST_DIGITS) {
      throw new ArgumentException(0, "from 1 to " + MOST_DIGITS + " digits are required");
    }
    in.budget().spend(digits.length());
    BigInteger number = BigInteger.ZERO;
    for (int i = 0; i < digits.length(); i++) {
      int digit = DIGITS.indexOf(digits.charAt(i));
      if (base <= CASELESS_BASES && digit >= CASELESS_BASES) {
        digit -= CASELESS_BASES - 10;
      }
      if (digit < 0 || digit >= base) {
        throw new ArgumentException(0, "it is not a whole number in base " + base);
      }
      number = number.multiply(BigInteger.valueOf(base)).add(BigInteger.valueOf(digit));
    }
    return in.numbers().of(new BigDecimal(text.startsWith("-") ? number.negate() : number));
  }
}
