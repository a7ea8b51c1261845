package dev.steppe.core.placement;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A device's attribute that has a unit, such as {@code 16 GiB}, in the base unit of its kind. */
record Quantity(BigDecimal amount, String base) {
  private static final Pattern WRITTEN =
      Pattern.compile("([0-9]{1,32}(?:\\.[0-9]{1,32})?) ?([mkKMGTPE]i?)?(B|B/s|Hz|W)");
  private static final String PREFIXES = "KMGTPE";

  static Optional<Quantity> parse(@Nullable String text) {
    Matcher written = WRITTEN.matcher(text == null ? "" : text.strip());
    return written.matches()
        ? Optional.of(
            new Quantity(
                new BigDecimal(written.group(1)).multiply(factor(written.group(2))),
                written.group(3)))
        : Optional.empty();
  }

  /** The same text for the same amount. */
  String number() {
    return amount.stripTrailingZeros().toPlainString();
  }

  private static BigDecimal factor(@Nullable String prefix) {
    if (prefix == null) {
      return BigDecimal.ONE;
    }
    if (prefix.startsWith("m")) {
      return new BigDecimal("0.001");
    }
    int power = PREFIXES.indexOf(Character.toUpperCase(prefix.charAt(0))) + 1;
    return BigDecimal.valueOf(prefix.endsWith("i") ? 1024 : 1000).pow(power);
  }
}
