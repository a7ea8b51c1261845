package dev.steppe.jobspec.hcl.syntax;

/** Which names need no quotes. */
public final class Identifiers {
  private Identifiers() {}

  public static boolean isValid(String name) {
    return !name.isEmpty() && end(name, 0) == name.length();
  }

  /** Where the identifier at {@code start} ends, which is {@code start} if there is none. */
  static int end(String text, int start) {
    int at = start;
    while (at < text.length()) {
      int c = text.codePointAt(at);
      if (!(at == start ? isStart(c) : isPart(c))) {
        break;
      }
      at += Character.charCount(c);
    }
    return at;
  }

  private static boolean isStart(int c) {
    return c == '_' || Character.isUnicodeIdentifierStart(c);
  }

  private static boolean isPart(int c) {
    return c == '-'
        || (Character.isUnicodeIdentifierPart(c) && !Character.isIdentifierIgnorable(c));
  }
}
