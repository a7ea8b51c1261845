package dev.steppe.jobspec.hcl.function;

import dev.steppe.jobspec.hcl.value.EvaluationBudget;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Characters as a reader counts them: a letter with its accents, or a whole emoji, is one. */
final class Graphemes {
  private static final Pattern GRAPHEME = Pattern.compile("\\X");

  private Graphemes() {}

  static int count(String text, EvaluationBudget budget) {
    return isPlain(text) ? text.length() : split(text, budget).size();
  }

  /** The characters from {@code from} up to {@code to}, or as many of them as there are. */
  static String slice(String text, long from, long to, EvaluationBudget budget) {
    if (isPlain(text)) {
      return text.substring(Math.clamp(from, 0, text.length()), Math.clamp(to, 0, text.length()));
    }
    List<String> all = split(text, budget);
    return String.join(
        "", all.subList(Math.clamp(from, 0, all.size()), Math.clamp(to, 0, all.size())));
  }

  static List<String> split(String text, EvaluationBudget budget) {
    budget.spend(text.length());
    return GRAPHEME.matcher(text).results().map(MatchResult::group).toList();
  }

  private static boolean isPlain(String text) {
    return text.chars().allMatch(c -> c < 0x300 && c != '\r');
  }
}
