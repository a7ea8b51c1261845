package dev.steppe.jobspec.text;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Finds the name that someone probably meant. */
public final class Names {
  private static final int LONGEST_NAME = 64;
  private static final int MOST_CANDIDATES = 1000;

  private static final DamerauLevenshteinDistance DISTANCE = new DamerauLevenshteinDistance();

  private Names() {}

  /** The known name that is fewest typing mistakes away, if any is close. */
  public static Optional<String> nearest(String given, Collection<String> known) {
    if (given.length() > LONGEST_NAME || known.size() > MOST_CANDIDATES) {
      return Optional.empty();
    }
    String best = null;
    int fewest = Math.max(1, Math.min(3, (given.length() + 1) / 3)) + 1;
    for (String name : known.stream().sorted().toList()) {
      if (Math.abs(name.length() - given.length()) < fewest) {
        int mistakes =
            DISTANCE.apply(given.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
        if (mistakes < fewest) {
          best = name;
          fewest = mistakes;
        }
      }
    }
    return Optional.ofNullable(best);
  }

  /** A sentence such as {@code Did you mean "count"?} after a space, or nothing. */
  public static String didYouMean(String given, Collection<String> known) {
    return nearest(given, known).map(name -> " Did you mean \"" + name + "\"?").orElse("");
  }

  /** A name in quotes for a message: cut short if it is long, and with no control characters. */
  public static String quoted(String name) {
    var out = new StringBuilder("\"");
    name.codePoints()
        .limit(LONGEST_NAME)
        .map(c -> Character.isISOControl(c) ? '?' : c)
        .forEach(out::appendCodePoint);
    return out.append(out.length() <= name.length() ? "...\"" : "\"").toString();
  }
}
