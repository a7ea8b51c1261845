package dev.steppe.jobspec.text;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Compiles users' regular expressions. RE2/J matches in linear time, but it will compile anything,
 * and {@code ((a{1000}){1000}){1000}} is a billion instructions.
 */
public final class Regexes {
  private static final int MAX_LENGTH = 1000;
  private static final int MAX_SIZE = 1000;
  private static final int MAX_GROUPS = 50;

  /** A counted repeat, something that a repeat reaches back past, or any other single item. */
  private static final Pattern TOKEN =
      Pattern.compile(
          String.join(
              "|",
              "\\{(?P<least>\\d{1,8})(?:,(?P<most>\\d{1,8})?)?\\}",
              "(?P<modifier>[*+?]|\\(\\?[a-zA-Z-]*\\)|\\\\Q\\\\E)",
              "\\\\Q.*?(?:\\\\E|$)",
              "\\\\[xpP]\\{[\\w^]*\\}",
              "\\[\\^?\\]?(?:\\[:\\^?[a-z]+:\\]|\\\\.|[^\\]])*\\]",
              "\\\\?."),
          Pattern.DOTALL);

  private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[a-zA-Z]*i");

  // RE2/J never finishes folding the case of U+1C80 to U+1C88, alone or within a range.
  private static final Pattern MAY_NOT_FOLD =
      Pattern.compile(
          "[\\x{1C80}-\\x{1C88}]|-\\\\?[\\x{1C80}-\\x{10FFFF}]|\\\\x\\{0*[1-9a-fA-F][0-9a-fA-F]{3}");

  private Regexes() {}

  /**
   * Compiles an expression in RE2's syntax.
   *
   * @throws PatternSyntaxException if it is invalid or too large; its description says which
   */
  public static Pattern compile(String expression) {
    if (expression.length() > MAX_LENGTH) {
      throw new PatternSyntaxException("longer than " + MAX_LENGTH + " characters");
    }
    if (size(expression) > MAX_SIZE) {
      throw new PatternSyntaxException(
          "larger than " + MAX_SIZE + " characters once its {n} repeats are written out");
    }
    if (IGNORES_CASE.matcher(expression).find() && MAY_NOT_FOLD.matcher(expression).find()) {
      throw new PatternSyntaxException(
          "(?i) cannot be combined with \\x{...} or ranges this high in Unicode");
    }
    Pattern pattern = Pattern.compile(expression);
    if (pattern.groupCount() > MAX_GROUPS) {
      throw new PatternSyntaxException("more than " + MAX_GROUPS + " capturing groups");
    }
    return pattern;
  }

  /** About the expression's length with each counted repeat written out, and a class as one. */
  private static long size(String expression) {
    Deque<Long> groupStarts = new ArrayDeque<>();
    long size = 0;
    long repeatable = 0;
    for (Matcher token = TOKEN.matcher(expression); size <= MAX_SIZE && token.find(); ) {
      String text = token.group();
      if (token.group("least") != null) {
        int least = Integer.parseInt(token.group("least"));
        int optional =
            token.group("most") == null
                ? 0
                : Math.max(0, Integer.parseInt(token.group("most")) - least);
        // x{1,3} is xx?x?, and the compiler recurses for each question mark.
        long copies = Math.max(repeatable, repeatable * (least + optional) + optional);
        size += copies - repeatable;
        repeatable = copies;
      } else if (token.group("modifier") != null) {
        size++;
        repeatable++;
      } else {
        if (text.equals("(")) {
          groupStarts.push(size);
        }
        size += text.startsWith("\\Q") ? text.length() : 1;
        repeatable = text.equals(")") && !groupStarts.isEmpty() ? size - groupStarts.pop() : 1;
      }
    }
    return size;
  }
}
