package dev.steppe.core.environment;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replaces references in a text. One that names nothing is left as it was written. */
final class Interpolation {
  /** A name, or {@code env["name"]} for one that is not an identifier. */
  private static final Pattern REFERENCE =
      Pattern.compile("\\$\\{(?:([\\w.-]++)|env\\[\"([^\"{}]++)\"])}");

  private Interpolation() {}

  /** But for those that are escaped as in a driver's config. */
  static List<String> names(String text) {
    return !text.contains("${")
        ? List.of()
        : REFERENCE
            .matcher(text)
            .results()
            .filter(found -> found.start() == 0 || text.charAt(found.start() - 1) != '$')
            .map(Interpolation::name)
            .toList();
  }

  static boolean isReference(String text) {
    return REFERENCE.matcher(text).matches();
  }

  private static String name(MatchResult reference) {
    return reference.group(reference.group(1) == null ? 2 : 1);
  }

  static String expand(String text, Function<String, Optional<String>> lookup) {
    if (!text.contains("${")) {
      return text;
    }
    var result = new StringBuilder();
    Matcher reference = REFERENCE.matcher(text);
    // Stopping at the limit keeps references to long values from multiplying without bound.
    while (result.length() <= Environment.MAX_VALUE_BYTES && reference.find()) {
      reference.appendReplacement(result, "");
      result.append(lookup.apply(name(reference)).orElseGet(reference::group));
    }
    return reference.appendTail(result).toString();
  }
}
