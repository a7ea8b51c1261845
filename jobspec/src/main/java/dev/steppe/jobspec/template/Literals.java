package dev.steppe.jobspec.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Go's constants: reading them, and writing text as one. */
final class Literals {
  private static final String ESCAPES = "abfnrtv\\\"'";
  private static final String ESCAPED = "\007\b\f\n\r\t\013\\\"'";
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\(?:x(\\p{XDigit}{2})|([0-3][0-7]{2})|u(\\p{XDigit}{4})|U(00(?:0\\p{XDigit}|10)\\p{XDigit}{4})|(.))",
          Pattern.DOTALL);
  private static final Pattern WHOLE = Pattern.compile("([+-]?)(0[xXoObB]?)?(\\p{XDigit}+)");
  private static final Pattern FRACTION =
      Pattern.compile("[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");

  private Literals() {}

  static Object read(String literal) {
    char first = literal.charAt(0);
    if (first == '`') {
      return literal.substring(1, literal.length() - 1).replace("\r", "");
    }
    if (first != '"' && first != '\'') {
      return number(literal.replace("_", ""));
    }
    String text = unescape(literal.substring(1, literal.length() - 1));
    if (first == '"') {
      return text;
    }
    if (text.codePointCount(0, text.length()) != 1) {
      throw new RenderException("single quotes hold one character. Use double quotes for text");
    }
    return (long) text.codePointAt(0);
  }

  static Optional<Double> fraction(String text) {
    return Optional.of(text)
        .filter(FRACTION.asMatchPredicate())
        .map(Double::valueOf)
        .filter(Double::isFinite);
  }

  static String quote(String text) {
    var out = new StringBuilder("\"");
    text.codePoints()
        .forEach(c -> {
          int simple = c == '\'' ? -1 : ESCAPED.indexOf(c);
          if (simple >= 0) {
            out.append('\\').append(ESCAPES.charAt(simple));
          } else if (c < ' ' || c == 0x7F || Bytes.isStray(c)) {
            out.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
          } else if (c > ' ' && (Character.isISOControl(c) || Character.isSpaceChar(c))) {
            out.append("\\u").append(HexFormat.of().toHexDigits((char) c));
          } else {
            out.appendCodePoint(c);
          }
        });
    return out.append('"').toString();
  }

  private static Object number(String text) {
    Matcher whole = WHOLE.matcher(text);
    String prefix = whole.matches() ? Objects.toString(whole.group(2), "") : ".";
    int radix =
        switch (prefix.toLowerCase(Locale.ROOT)) {
          case "0x" -> 16;
          case "0b" -> 2;
          case "0", "0o" -> 8;
          default -> 10;
        };
    if (prefix.equals(".") || (radix != 16 && text.matches(".*[eE].*"))) {
      return fraction(text).orElseThrow(() -> new RenderException("this is not a number"));
    }
    try {
      return Long.parseLong(whole.group(1) + whole.group(3), radix);
    } catch (NumberFormatException _) {
      throw new RenderException("this is not a number that fits in 64 bits");
    }
  }

  private static String unescape(String text) {
    var out = new ByteArrayOutputStream();
    int copied = 0;
    for (Matcher escape = ESCAPE.matcher(text); escape.find(); copied = escape.end()) {
      out.writeBytes(Bytes.of(text.substring(copied, escape.start())));
      if (escape.group(1) != null) {
        out.write(Integer.parseInt(escape.group(1), 16));
      } else if (escape.group(2) != null) {
        out.write(Integer.parseInt(escape.group(2), 8));
      } else if (escape.group(5) == null) {
        int codePoint = Integer.parseInt(escape.group().substring(2), 16);
        out.writeBytes(Character.toString(codePoint).getBytes(UTF_8));
      } else if (ESCAPES.contains(escape.group(5))) {
        out.write(ESCAPED.charAt(ESCAPES.indexOf(escape.group(5))));
      } else {
        throw new RenderException(
            "this text has an unknown escape. Double the backslash, or use `backquotes`");
      }
    }
    out.writeBytes(Bytes.of(text.substring(copied)));
    return Bytes.toText(out.toByteArray());
  }
}
