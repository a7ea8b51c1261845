package dev.steppe.jobspec.text;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** A user's regular expression, whose work is counted in steps. */
public final class MeteredRegex {
  /** In a replacement: {@code $$}, <code>${group}</code> or {@code $group}. */
  private static final Pattern GROUP = Pattern.compile("\\$(?:\\$|\\{(\\w+)\\}|(\\w+))");

  private static final int STEPS_PER_PATTERN_CHARACTER = 10;
  private static final int STEPS_PER_MATCH = 5;
  private static final int NO_GROUP = -1;

  /** Text, and then what a group matched. */
  private record Part(String text, int group) {}

  private final Pattern pattern;
  private final LongConsumer spend;

  /**
   * Compiles it as {@link Regexes#compile} does.
   *
   * @param spend is told of all work, and throws to stop it
   */
  public MeteredRegex(String expression, LongConsumer spend) {
    // Unicode classes and case folding make tables of thousands of ranges.
    int weight =
        expression.contains("\\p") || expression.contains("\\P") || expression.contains("(?")
            ? 5
            : 1;
    spend.accept((long) STEPS_PER_PATTERN_CHARACTER * weight * Math.min(expression.length(), 1000));
    this.pattern = Regexes.compile(expression);
    this.spend = spend;
    spend.accept(2L * pattern.programSize());
  }

  public boolean isFoundIn(String text) {
    return pattern.matcher(new MeteredText(text, pattern, spend)).find();
  }

  /** Gives the text to {@code out} in pieces, with each match replaced. */
  public void replaceAll(String text, String template, Consumer<String> out) {
    List<Part> replacement = replacement(template, pattern, spend);
    Matcher match = pattern.matcher(new MeteredText(text, pattern, spend));
    int copied = -1;
    while (match.find()) {
      spend.accept(STEPS_PER_MATCH + (long) replacement.size());
      boolean splitsCharacter =
          match.start() < text.length() && Character.isLowSurrogate(text.charAt(match.start()));
      // As in Nomad, an empty match right after another match does not count.
      if (match.end() > copied && !splitsCharacter) {
        out.accept(text.substring(Math.max(copied, 0), match.start()));
        for (Part part : replacement) {
          String group = part.group() == NO_GROUP ? null : match.group(part.group());
          out.accept(part.text());
          out.accept(group == null ? "" : group);
        }
        copied = match.end();
      }
    }
    out.accept(text.substring(Math.max(copied, 0)));
  }

  private static List<Part> replacement(String template, Pattern pattern, LongConsumer spend) {
    spend.accept(template.length());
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
    private final LongConsumer spend;
    private final int instructionsPerRead;
    private int owed;

    MeteredText(String text, Pattern pattern, LongConsumer spend) {
      this.text = text;
      this.spend = spend;
      this.instructionsPerRead = pattern.programSize() * (1 + pattern.groupCount() / 16);
    }

    @Override
    public char charAt(int index) {
      owed += instructionsPerRead;
      spend.accept(owed / INSTRUCTIONS_PER_STEP);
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
