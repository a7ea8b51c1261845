package dev.steppe.jobspec.hcl.value;

import java.text.Normalizer;

/** What HCL requires of every string. */
public final class Strings {

  private static final char GRAPHEME_JOINER = '\u034F';
  private static final int LONGEST_RUN_OF_MARKS = 30;

  private Strings() {}

  /** Unicode's composed form (NFC), so that two spellings of one accented letter are equal. */
  public static String normalize(String text) {
    return Normalizer.normalize(streamSafe(text), Normalizer.Form.NFC);
  }

  // Sorting a run of marks is quadratic, so long runs are broken up as Unicode's annex 15 says.
  private static StringBuilder streamSafe(String text) {
    var out = new StringBuilder(text.length());
    int run = 0;
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      int type = Character.getType(c);
      boolean mark = type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK;
      run = mark && c != GRAPHEME_JOINER ? run + 1 : 0;
      if (run > LONGEST_RUN_OF_MARKS) {
        out.append(GRAPHEME_JOINER);
        run = 1;
      }
      out.appendCodePoint(type == Character.SURROGATE ? 0xFFFD : c);
      i += Character.charCount(c);
    }
    return out;
  }
}
