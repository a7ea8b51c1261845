package dev.steppe.jobspec.text;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;

/** Operations on text as Go does them, which HCL's functions and templates' share. */
public final class GoStrings {
  private static final String JSON_ESCAPED = "\"\\\b\f\n\r\t";
  private static final String JSON_ESCAPES = "\"\\bfnrt";

  private GoStrings() {}

  /** An empty separator cuts between all characters. {@code spend} is told of each cut first. */
  public static List<String> split(String text, String separator, LongConsumer spend) {
    List<String> parts = new ArrayList<>();
    if (separator.isEmpty()) {
      spend.accept(text.length());
      text.codePoints().forEach(c -> parts.add(Character.toString(c)));
      return parts;
    }
    int from = 0;
    for (int at = text.indexOf(separator); at >= 0; at = text.indexOf(separator, from)) {
      spend.accept(1);
      parts.add(text.substring(from, at));
      from = at + separator.length();
    }
    parts.add(text.substring(from));
    return parts;
  }

  /** Character by character: String.toUpperCase would turn ß into SS. */
  public static String map(String text, IntUnaryOperator change) {
    var out = new StringBuilder(text.length());
    text.codePoints().map(change).forEach(out::appendCodePoint);
    return out.toString();
  }

  public static String trim(String text, IntPredicate unwanted) {
    int start = text.codePoints().takeWhile(unwanted).map(Character::charCount).sum();
    return trimEnd(text.substring(start), unwanted);
  }

  public static String trimEnd(String text, IntPredicate unwanted) {
    int end = text.length();
    while (end > 0 && unwanted.test(text.codePointBefore(end))) {
      end -= Character.charCount(text.codePointBefore(end));
    }
    return text.substring(0, end);
  }

  /** One character inside a JSON string. */
  public static String inJson(int c, boolean escapesHtml) {
    if (JSON_ESCAPED.indexOf(c) >= 0) {
      return "\\" + JSON_ESCAPES.charAt(JSON_ESCAPED.indexOf(c));
    }
    boolean escaped =
        c < ' ' || c == 0x2028 || c == 0x2029 || (escapesHtml && "<>&".indexOf(c) >= 0);
    return escaped ? "\\u" + HexFormat.of().toHexDigits((char) c) : Character.toString(c);
  }
}
