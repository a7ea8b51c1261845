package dev.steppe.jobspec.hcl.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.BinaryOperator;

/**
 * Arithmetic as Nomad does it: in binary floating point with 512 bits. A number is held as the
 * shortest decimal that names its binary value, which is also how it prints. Plain decimal
 * arithmetic would make {@code 1 / 3 * 3} less than 1, and the job differ from Nomad's.
 */
public final class Numbers {
  private static final int BITS = 512;

  /** Any decimal of this many digits survives the trip to binary and back. */
  private static final int SAFE_DIGITS = 153;

  private static final int MAX_EXPONENT = 308;
  private static final int MAX_TEXT = 1000;
  private static final int LONG_DIGITS = 18;
  private static final int STEPS_PER_ROUNDING = 50;

  private final EvaluationBudget budget;

  public Numbers(EvaluationBudget budget) {
    this.budget = budget;
  }

  public Value.Num parse(String text) {
    if (text.length() > MAX_TEXT) {
      throw new ValueException("a number of at most " + MAX_TEXT + " characters is required");
    }
    try {
      // BigDecimal would also take the digits of other scripts.
      return of(new BigDecimal(new String(text.getBytes(US_ASCII), US_ASCII)));
    } catch (NumberFormatException _) {
      throw new ValueException("a number is required");
    }
  }

  /** The nearest number to an exact value. */
  public Value.Num of(BigDecimal exact) {
    if (exact.signum() == 0) {
      return Value.of(0);
    }
    if (Math.abs((long) exact.precision() - exact.scale() - 1) > MAX_EXPONENT) {
      throw new ValueException("the size of a number must be between 1e-308 and 1e308");
    }
    budget.spend(weight(exact));
    return Value.of(
        exact.precision() <= SAFE_DIGITS ? exact : shortest(binary(exact, BigDecimal.ONE)));
  }

  public Value.Num of(double value) {
    if (!Double.isFinite(value)) {
      throw new ValueException("the result is not a finite number");
    }
    return of(BigDecimal.valueOf(value));
  }

  public Value.Num add(Value.Num a, Value.Num b) {
    return apply(a, b, BigDecimal::add);
  }

  public Value.Num subtract(Value.Num a, Value.Num b) {
    return apply(a, b, BigDecimal::subtract);
  }

  public Value.Num multiply(Value.Num a, Value.Num b) {
    return apply(a, b, BigDecimal::multiply);
  }

  public Value.Num divide(Value.Num a, Value.Num b) {
    if (b.value().signum() == 0) {
      throw new ValueException("cannot divide by zero");
    }
    if (isSmallWhole(a) && isSmallWhole(b) && a.value().longValue() % b.value().longValue() == 0) {
      return Value.of(a.value().longValue() / b.value().longValue());
    }
    return of(shortest(binary(exact(a), exact(b))));
  }

  public Value.Num remainder(Value.Num a, Value.Num b) {
    if (b.value().signum() == 0) {
      return a;
    }
    if (isSmallWhole(a) && isSmallWhole(b)) {
      return Value.of(a.value().longValue() % b.value().longValue());
    }
    return subtract(a, multiply(b, Value.of(divide(a, b).value().setScale(0, RoundingMode.DOWN))));
  }

  /** The binary value that a number names, to its last digit. */
  public BigDecimal exact(Value.Num number) {
    return isSmallWhole(number) ? number.value() : binary(number.value(), BigDecimal.ONE);
  }

  /** The steps that handling a number costs, beyond the one that any value does. */
  static long weight(BigDecimal number) {
    long digits = number.precision() + Math.abs((long) number.scale());
    return digits <= LONG_DIGITS ? 0 : digits / 2;
  }

  private Value.Num apply(Value.Num a, Value.Num b, BinaryOperator<BigDecimal> operation) {
    BigDecimal result = operation.apply(exact(a), exact(b));
    return of(
        isSmallWhole(a) && isSmallWhole(b) ? result : shortest(binary(result, BigDecimal.ONE)));
  }

  private static boolean isSmallWhole(Value.Num number) {
    return number.isWhole() && number.value().precision() <= LONG_DIGITS;
  }

  /** A quotient rounded to 512 bits, ties to even. */
  private BigDecimal binary(BigDecimal dividend, BigDecimal divisor) {
    budget.spend(STEPS_PER_ROUNDING + (weight(dividend) + weight(divisor)) / 8);
    int scale = Math.max(dividend.scale(), divisor.scale());
    BigInteger top = dividend.setScale(scale).unscaledValue().abs();
    BigInteger bottom = divisor.setScale(scale).unscaledValue().abs();
    int shift = BITS + 2 - top.bitLength() + bottom.bitLength();
    BigInteger[] division =
        top.shiftLeft(Math.max(shift, 0)).divideAndRemainder(bottom.shiftLeft(Math.max(-shift, 0)));
    if (division[0].signum() == 0) {
      return BigDecimal.ZERO;
    }
    int extra = division[0].bitLength() - BITS;
    BigInteger mantissa = division[0].shiftRight(extra);
    boolean exactlyHalf = division[1].signum() == 0 && division[0].getLowestSetBit() == extra - 1;
    if (division[0].testBit(extra - 1) && (!exactlyHalf || mantissa.testBit(0))) {
      mantissa = mantissa.add(BigInteger.ONE);
    }
    int exponent = extra - shift;
    BigDecimal size =
        exponent >= 0
            ? new BigDecimal(mantissa.shiftLeft(exponent))
            : new BigDecimal(mantissa.multiply(BigInteger.valueOf(5).pow(-exponent)), -exponent);
    return dividend.signum() == divisor.signum() ? size : size.negate();
  }

  private BigDecimal shortest(BigDecimal binary) {
    for (int digits = SAFE_DIGITS; ; digits++) {
      BigDecimal candidate = binary.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (binary(candidate, BigDecimal.ONE).compareTo(binary) == 0) {
        return candidate;
      }
    }
  }
}
