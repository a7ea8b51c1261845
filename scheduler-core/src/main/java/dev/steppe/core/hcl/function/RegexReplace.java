package dev.steppe.core.hcl.function;

import static dev.steppe.core.hcl.function.Definition.define;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.steppe.core.hcl.value.Budget;
import dev.steppe.core.hcl.value.TextBuilder;
import dev.steppe.core.hcl.value.Value;
import dev.steppe.core.text.Regexes;
import java.util.ArrayList;
import java.util.List;

/** {@code regex_replace(text, pattern, replacement)}. */
final class RegexReplace {
  /** In a replacement: {@code $$}, <code>${group}</code> or {@code $group}. */
  private static final Pattern GROUP = Pattern.compile("\\$(?:\\$|\\{(\\w+)\\}|(\\w+))");

  private static final int STEPS_PER_PATTERN_CHARACTER = 10;
  private static final int STEPS_PER_MATCH = 5;
  private static final int NO_GROUP = -1;

  /** Text, and then what a group matched. */
  private record Part(String text, int group) {}

  private RegexReplace() {}

  static List<Definition> all() {
    return List.of(define("regex_replace", 3, RegexReplace::replace));
  }

  private static Value replace(Arguments in) {
    String text = in.string(0);
    Pattern pattern = compile(in);
    List<Part> replacement = replacement(in.string(2), pattern, in.budget());
    Matcher match = pattern.matcher(new MeteredText(text, pattern, in.budget()));
    var out = new TextBuilder();
    int copied = -1;
    while (match.find()) {
      in.budget().spend(STEPS_PER_MATCH + (long) replacement.size());
      boolean splitsCharacter =
          match.start() < text.length() && Character.isLowSurrogate(text.charAt(match.start()));
      // As in Nomad, an empty match right after another match does not count.
      if (match.end() > copied && !splitsCharacter) {
        out.add(text.substring(Math.max(copied, 0), match.start()));
        for (Part part : replacement) {
          String group = part.group() == NO_GROUP ? null : match.group(part.group());
          out.add(part.text()).add(group == null ? "" : group);
        }
        copied = match.end();
      }
    }
    return out.add(text.substring(Math.max(copied, 0))).toValue();
  }

  private static Pattern compile(Arguments in) {
    String expression = in.string(1);
    // Unicode classes and case folding make tables of thousands of ranges.
    int weight =
        expression.contains("\\p") || expression.contains("\\P") || expression.contains("(?")
            ? 5
            : 1;
    in.budget()
        .spend((long) STEPS_PER_PATTERN_CHARACTER * weight * Math.min(expression.length(), 1000));
    try {
      Pattern pattern = Regexes.compile(expression);
      in.budget().spend(2L * pattern.programSize());
      return pattern;
    } catch (PatternSyntaxException e) {
      throw new ArgumentException(1, "the regular expression is not usable: " + e.getDescription());
    }
  }

  private static List<Part> replacement(String template, Pattern pattern, Budget budget) {
    budget.spend(template.length());
    List<Part> parts = new ArrayList<>();
    int copied = 0;
    for (Matcher found = GROUP.matcher(template); found.find(); copied = found.end()) {
      String text = template.substring(copied, found.start());
      String name = found.group(1) != null ? found.group(1) : found.group(2);
      parts.add(
          name == null ? new Part(text + "$", NO_GROUP) : new Part(text, group(name, pattern)));
    }
    parts.add(new Part(template.substring(copied), NO_GROUP));
    return parts;
  }

  private static int group(String name, Pattern pattern) {
    if (name.length() <= 2 && name.chars().allMatch(Character::isDigit)) {
      return Integer.parseInt(name) <= pattern.groupCount() ? Integer.parseInt(name) : NO_GROUP;
    }
    return pattern.namedGroups().getOrDefault(name, NO_GROUP);
  }

  /**
   * One search is linear, but finding every match need not be, so each character read is counted.
   */
  private static final class MeteredText implements CharSequence {
    private static final int INSTRUCTIONS_PER_STEP = 32;

    private final String text;
    private final Budget budget;
    private final int instructionsPerRead;
    private int owed;

    MeteredText(String text, Pattern pattern, Budget budget) {
      this.text = text;
      this.budget = budget;
      this.instructionsPerRead = pattern.programSize() * (1 + pattern.groupCount() / 16);
    }

    @Override
    public char charAt(int index) {
      owed += instructionsPerRead;
      budget.spend(owed / INSTRUCTIONS_PER_STEP);
      owed %= INSTRUCTIONS_PER_STEP;
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
