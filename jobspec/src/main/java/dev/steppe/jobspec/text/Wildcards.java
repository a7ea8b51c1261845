package dev.steppe.jobspec.text;

/** Patterns in which {@code *} stands for any text, and every other character for itself. */
public final class Wildcards {
  private Wildcards() {}

  /** Takes each literal part at its first occurrence, so it never has to go back. */
  public static boolean matches(String pattern, String text) {
    String[] parts = pattern.split("\\*", -1);
    if (parts.length == 1) {
      return pattern.equals(text);
    }
    if (!text.startsWith(parts[0])) {
      return false;
    }
    int from = parts[0].length();
    for (int i = 1; i < parts.length - 1; i++) {
      int found = text.indexOf(parts[i], from);
      if (found < 0) {
        return false;
      }
      from = found + parts[i].length();
    }
    return text.substring(from).endsWith(parts[parts.length - 1]);
  }
}
