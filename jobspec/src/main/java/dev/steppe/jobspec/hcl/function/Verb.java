package dev.steppe.jobspec.hcl.function;

import dev.steppe.jobspec.hcl.value.Converter;
import dev.steppe.jobspec.hcl.value.EvaluationBudget;
import dev.steppe.jobspec.hcl.value.Numbers;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.hcl.value.ValueException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/**
 * One of {@code format}'s directives, such as {@code %-8.2f}.
 *
 * @param argument which value it writes, counted from 0
 */
record Verb(String flags, int width, int precision, int argument, char letter) {
  static final int UNSET = -1;
  private static final int DEFAULT_PRECISION = 6;

  String write(Value value, EvaluationBudget budget) {
    budget.spend(2L + Math.max(precision, 0));
    budget.spendText(Math.max(width, 0));
    return switch (letter) {
      case 'v' -> pad(natural(value, budget), budget);
      case 't' -> Boolean.toString(Converter.bool(value));
      case 's' -> pad(cut(value, budget), budget);
      case 'q' -> pad(JsonCodec.encode(Value.of(cut(value, budget))), budget);
      case 'b', 'd', 'o', 'x', 'X' -> whole(new Converter(budget).number(value));
      case 'e', 'E', 'f', 'g', 'G' -> real(new Converter(budget).number(value), budget);
      default -> throw new ValueException("%" + letter + " is not a verb");
    };
  }

  private boolean has(char flag) {
    return flags.indexOf(flag) >= 0;
  }

  private String natural(Value value, EvaluationBudget budget) {
    budget.spendOn(value);
    return switch (value) {
      case Value.Str(String text) when !has('#') -> text;
      case Value.Num(BigDecimal number) when !has('#') ->
          (number.signum() < 0 ? "-" : "") + general(number.abs(), DEFAULT_PRECISION);
      default -> JsonCodec.encode(value);
    };
  }

  private String cut(Value value, EvaluationBudget budget) {
    String text = Converter.string(budget.spendOn(value));
    return precision > 0 ? Graphemes.slice(text, 0, precision, budget) : text;
  }

  private String pad(String text, EvaluationBudget budget) {
    String padding =
        width == UNSET
            ? ""
            : (has('0') ? "0" : " ").repeat(Math.max(0, width - Graphemes.count(text, budget)));
    return has('-') ? text + padding : padding + text;
  }

  private String whole(Value.Num number) {
    if (!number.isWhole()) {
      throw new ValueException("%" + letter + " needs a whole number");
    }
    BigInteger size = number.value().toBigInteger().abs();
    String digits =
        precision == 0 && size.signum() == 0
            ? ""
            : size.toString(
                switch (letter) {
                  case 'b' -> 2;
                  case 'o' -> 8;
                  case 'd' -> 10;
                  default -> 16;
                });
    String prefix = !has('#') || letter == 'd' ? "" : letter == 'o' ? "0" : "0" + letter;
    String padded = "0".repeat(Math.max(0, precision - digits.length())) + digits;
    return signed(number, prefix, padded, precision == UNSET);
  }

  private String real(Value.Num number, EvaluationBudget budget) {
    BigDecimal exact = new Numbers(budget).exact(number).abs();
    int digits = precision == UNSET ? DEFAULT_PRECISION : precision;
    String text =
        switch (letter) {
          case 'f' -> exact.setScale(digits, RoundingMode.HALF_EVEN).toPlainString();
          case 'e', 'E' -> scientific(rounded(exact, digits + 1), digits);
          default ->
              general(
                  precision == UNSET ? number.value().abs() : rounded(exact, Math.max(digits, 1)),
                  Math.max(digits, 1));
        };
    return signed(number, "", text, true);
  }

  private String signed(Value.Num number, String prefix, String digits, boolean mayPadWithZeros) {
    String sign =
        (number.value().signum() < 0 ? "-" : has('+') ? "+" : has(' ') ? " " : "") + prefix;
    int missing = Math.max(0, width - sign.length() - digits.length());
    String text =
        has('-')
            ? sign + digits + " ".repeat(missing)
            : has('0') && mayPadWithZeros
                ? sign + "0".repeat(missing) + digits
                : " ".repeat(missing) + sign + digits;
    return Character.isUpperCase(letter) ? text.toUpperCase(Locale.ROOT) : text;
  }

  private static BigDecimal rounded(BigDecimal number, int digits) {
    return number.round(new MathContext(digits, RoundingMode.HALF_EVEN));
  }

  /** Plain for a moderate exponent and scientific otherwise, with no trailing zeros. */
  private static String general(BigDecimal number, int largeExponent) {
    BigDecimal bare = number.stripTrailingZeros();
    int exponent = exponent(bare);
    return exponent < -4 || exponent >= largeExponent
        ? scientific(bare, bare.precision() - 1)
        : bare.toPlainString();
  }

  private static String scientific(BigDecimal number, int decimals) {
    int exponent = exponent(number);
    String mantissa =
        number.movePointLeft(exponent).setScale(decimals, RoundingMode.HALF_EVEN).toPlainString();
    return String.format(Locale.ROOT, "%se%+03d", mantissa, exponent);
  }

  private static int exponent(BigDecimal number) {
    return number.signum() == 0 ? 0 : number.precision() - number.scale() - 1;
  }
}
