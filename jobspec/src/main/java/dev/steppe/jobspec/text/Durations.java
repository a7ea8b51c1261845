package dev.steppe.jobspec.text;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as job files write them: {@code 300ms}, {@code 1.5h}, {@code 2h45m}. */
public final class Durations {
  private static final int LONGEST = 64;
  private static final Pattern PART =
      Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)(ns|us|µs|μs|ms|s|m|h)");
  private static final long SECOND = 1_000_000_000L;

  private Durations() {}

  /** The duration, unless the text is not one or it does not fit in 64 bits of nanoseconds. */
  public static Optional<Duration> parse(String text) {
    boolean negative = text.startsWith("-");
    String parts = negative || text.startsWith("+") ? text.substring(1) : text;
    if (parts.equals("0")) {
      return Optional.of(Duration.ZERO);
    }
    if (parts.isEmpty() || parts.length() > LONGEST) {
      return Optional.empty();
    }
    BigDecimal sum = BigDecimal.ZERO;
    Matcher part = PART.matcher(parts);
    for (int at = 0; at < parts.length(); at = part.end()) {
      if (!part.region(at, parts.length()).lookingAt()) {
        return Optional.empty();
      }
      sum =
          sum.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(nanos(part.group(2)))));
    }
    BigInteger nanos = (negative ? sum.negate() : sum).toBigInteger();
    return nanos.bitLength() < Long.SIZE
        ? Optional.of(Duration.ofNanos(nanos.longValue()))
        : Optional.empty();
  }

  /** The shortest usual spelling, such as {@code 1h30m} or {@code 250ms}. */
  public static String format(Duration duration) {
    if (duration.isNegative()) {
      return "-" + format(duration.negated());
    }
    if (duration.isZero()) {
      return "0s";
    }
    int nanos = duration.toNanosPart();
    if (duration.toSeconds() == 0) {
      return nanos >= 1_000_000
          ? decimal(nanos, 6) + "ms"
          : nanos >= 1_000 ? decimal(nanos, 3) + "us" : nanos + "ns";
    }
    long rest = duration.toSecondsPart() * SECOND + nanos;
    return (duration.toHours() > 0 ? duration.toHours() + "h" : "")
        + (duration.toMinutesPart() > 0 ? duration.toMinutesPart() + "m" : "")
        + (rest > 0 ? decimal(rest, 9) + "s" : "");
  }

  private static String decimal(long value, int scale) {
    return BigDecimal.valueOf(value, scale).stripTrailingZeros().toPlainString();
  }

  private static long nanos(String unit) {
    return switch (unit) {
      case "h" -> 3600 * SECOND;
      case "m" -> 60 * SECOND;
      case "s" -> SECOND;
      case "ms" -> 1_000_000;
      case "ns" -> 1;
      default -> 1_000;
    };
  }
}
