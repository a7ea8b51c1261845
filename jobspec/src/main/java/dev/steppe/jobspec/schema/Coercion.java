package dev.steppe.jobspec.schema;

import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Limits;
import dev.steppe.jobspec.text.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns untyped data (strings, numbers, booleans, lists and maps) into a field's plain value, as
 * leniently as Nomad does: {@code "3"} is a number and {@code 3} is a string.
 */
public final class Coercion {
  private static final int MOST_DIGITS = 400;

  /** The data does not fit. The message says what was expected, and never repeats a value. */
  public static final class Mismatch extends RuntimeException {
    Mismatch(String message) {
      super(message, null, false, false);
    }
  }

  private Coercion() {}

  /** The plain value of a field that is not a block. */
  public static Object convert(Declaration field, Object data) {
    return switch (field.shape()) {
      case TEXT, CHOICE -> text(field, data);
      case NUMBER -> number(field, data);
      case BOOLEAN -> bool(field, data);
      case DURATION -> duration(field, data);
      case TEXT_LIST -> texts(field, data);
      case NUMBER_LIST -> list(field, data).stream().map(item -> number(field, item)).toList();
      case TEXT_MAP -> map(field, data, value -> text(field, value));
      case MULTI_MAP -> map(field, data, value -> texts(field, value));
      case FREE_MAP -> map(field, data, value -> free(value, 1));
      case BLOCK, BLOCK_LIST -> throw mismatch(field, data);
    };
  }

  /** A string, number, boolean or duration as text. */
  public static String spell(Object scalar) {
    return switch (scalar) {
      case BigDecimal number -> bounded(number).toPlainString();
      case Duration duration -> Durations.format(duration);
      default -> scalar.toString();
    };
  }

  /** What errors call a piece of untyped data. */
  public static String describe(@Nullable Object data) {
    return switch (data) {
      case null -> "null";
      case String _ -> "a string";
      case Boolean _ -> "a boolean";
      case List<?> _ -> "a list";
      case Map<?, ?> _ -> "an object";
      default -> "a number";
    };
  }

  private static String text(Declaration field, @Nullable Object data) {
    if (data == null || data instanceof List || data instanceof Map) {
      throw mismatch(field, data);
    }
    return spell(data);
  }

  private static List<String> texts(Declaration field, Object data) {
    return list(field, data).stream().map(item -> text(field, item)).toList();
  }

  private static Long number(Declaration field, @Nullable Object data) {
    long number = whole(field, data);
    if (!field.holds(number)) {
      throw new Mismatch("is too large");
    }
    return number;
  }

  private static long whole(Declaration field, @Nullable Object data) {
    String text = text(field, data);
    try {
      if (text.length() <= MOST_DIGITS) {
        return bounded(new BigDecimal(text)).longValueExact();
      }
    } catch (NumberFormatException _) {
      throw mismatch(field, data);
    } catch (ArithmeticException _) {
      throw new Mismatch("must be a whole number that fits in 64 bits");
    }
    throw mismatch(field, data);
  }

  private static Boolean bool(Declaration field, Object data) {
    return switch (text(field, data)) {
      case "true", "1" -> true;
      case "false", "0" -> false;
      default -> throw mismatch(field, data);
    };
  }

  private static Duration duration(Declaration field, Object data) {
    if (data instanceof String text) {
      return Durations.parse(text)
          .orElseThrow(() ->
              new Mismatch(
                  "must be "
                      + field.shape().description()
                      + "; the units are ns, us, ms, s, m and h"));
    }
    return Duration.ofNanos(whole(field, data));
  }

  private static List<?> list(Declaration field, Object data) {
    if (data instanceof List<?> list) {
      return list;
    }
    throw mismatch(field, data);
  }

  // Nomad's JSON holds a block as a list of objects, so a list of maps counts as their union.
  private static Map<String, Object> map(
      Declaration field, Object data, UnaryOperator<Object> convert) {
    var merged = new LinkedHashMap<String, Object>();
    for (Object part : data instanceof List<?> parts ? parts : List.of(data)) {
      if (!(part instanceof Map<?, ?> entries)) {
        throw mismatch(field, data);
      }
      putAll(entries, merged, convert);
    }
    return Copy.ordered(merged);
  }

  private static void putAll(
      Map<?, ?> from, Map<String, Object> to, UnaryOperator<Object> convert) {
    from.forEach((key, value) -> {
      if (value != null) {
        to.put(String.valueOf(key), convert.apply(value));
      }
    });
  }

  private static Object free(Object data, int depth) {
    if (depth > Limits.VALUE_DEPTH) {
      throw new Mismatch("is nested more than " + Limits.VALUE_DEPTH + " levels deep");
    }
    return switch (data) {
      case List<?> items ->
          items.stream().filter(Objects::nonNull).map(item -> free(item, depth + 1)).toList();
      case Map<?, ?> entries -> {
        var copy = new LinkedHashMap<String, Object>();
        putAll(entries, copy, value -> free(value, depth + 1));
        yield Copy.ordered(copy);
      }
      case BigDecimal number -> narrowed(bounded(number));
      default -> data;
    };
  }

  // JSON readers hold a fraction in a double, so only what fits in one survives every trip.
  private static Number narrowed(BigDecimal number) {
    if (number.scale() <= 0 && number.toBigInteger().bitLength() < Long.SIZE) {
      return number.longValue();
    }
    if (!Double.isFinite(number.doubleValue())) {
      throw new Mismatch("has a number that is too large");
    }
    BigDecimal rounded = BigDecimal.valueOf(number.doubleValue()).stripTrailingZeros();
    return rounded.compareTo(number) == 0 ? rounded : narrowed(rounded);
  }

  // 1e999999999 is short to write and enormous to spell out.
  private static BigDecimal bounded(BigDecimal number) {
    if (number.precision() > MOST_DIGITS || Math.abs((long) number.scale()) > MOST_DIGITS) {
      throw new Mismatch("has a number of more than " + MOST_DIGITS + " digits");
    }
    return number.stripTrailingZeros();
  }

  private static Mismatch mismatch(Declaration field, @Nullable Object data) {
    return new Mismatch("must be " + field.shape().description() + ", but has " + describe(data));
  }
}
