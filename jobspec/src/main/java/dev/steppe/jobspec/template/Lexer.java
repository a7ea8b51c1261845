package dev.steppe.jobspec.template;

import dev.steppe.jobspec.template.TemplateToken.Kind;
import dev.steppe.jobspec.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a template into tokens, and hands them out one by one. */
final class Lexer {
  private static final int MAX_TOKENS = 200_000;
  private static final int MAX_DELIMITER_LENGTH = 100;
  private static final String NAME = "[\\p{L}\\p{Nd}_]";
  private static final List<Map.Entry<Kind, Pattern>> SHAPES =
      List.of(
          shape(Kind.LITERAL, "[+-]?\\.?\\d(?:[eEpP][+-]|[\\w.]){0,400}+"),
          shape(Kind.FIELD, "\\." + NAME + "+"),
          shape(Kind.VARIABLE, "\\$" + NAME + "*"),
          shape(Kind.WORD, NAME + "+"),
          shape(Kind.SYMBOL, ":=|[=|(),.]"));

  private final String text;
  private final String left;
  private final String right;
  private final List<TemplateToken> tokens = new ArrayList<>();
  private int at;
  private int handedOut;

  Lexer(String text, String left, String right) {
    this.text = text;
    this.left = left.isEmpty() ? "{{" : left;
    this.right = right.isEmpty() ? "}}" : right;
    if (Math.max(left.length(), right.length()) > MAX_DELIMITER_LENGTH) {
      throw error(0, "a delimiter is longer than " + MAX_DELIMITER_LENGTH + " characters");
    }
    while (at < text.length()) {
      scanText();
      if (at < text.length()) {
        scanAction();
      }
    }
    tokens.add(new TemplateToken(Kind.END, "", at, false));
  }

  String text() {
    return text;
  }

  TemplateToken peek(int ahead) {
    return tokens.get(Math.min(handedOut + ahead, tokens.size() - 1));
  }

  TemplateToken next() {
    TemplateToken token = peek(0);
    handedOut++;
    return token;
  }

  boolean accept(String spelling) {
    boolean found = peek(0).is(spelling);
    handedOut += found ? 1 : 0;
    return found;
  }

  TemplateException error(int offset, String problem) {
    return new TemplateException(Position.of(text, offset), problem);
  }

  TemplateException unexpected(TemplateToken token, String wanted) {
    return error(token.at(), "expected %s, but found %s".formatted(wanted, token.described()));
  }

  private void scanText() {
    int found = text.indexOf(left, at);
    int stop = found < 0 ? text.length() : found;
    int end = stop;
    while (found >= 0 && trimsBefore(found) && end > at && isSpace(end - 1)) {
      end--;
    }
    if (end > at) {
      take(Kind.TEXT, end, false);
    }
    at = stop;
  }

  private void scanAction() {
    int start = at;
    at += left.length() + (trimsBefore(at) ? 2 : 0);
    if (text.startsWith("/*", at)) {
      skipComment(start);
      return;
    }
    tokens.add(new TemplateToken(Kind.OPEN, left, start, false));
    boolean joined = false;
    for (int end = at; !skipRightDelimiter(); end = at) {
      if (end >= text.length()) {
        throw error(start, "this action is never closed with " + right);
      }
      if (isSpace(at)) {
        at++;
        joined = false;
      } else {
        scanToken(joined);
        joined = true;
      }
    }
    tokens.add(
        new TemplateToken(Kind.CLOSE, right, text.lastIndexOf(right, at - right.length()), false));
  }

  private void skipComment(int start) {
    int end = text.indexOf("*/", at + 2);
    if (end < 0) {
      throw error(start, "this comment is never closed");
    }
    at = end + 2;
    if (!skipRightDelimiter()) {
      throw error(at, "a comment must end right at " + right);
    }
  }

  private boolean skipRightDelimiter() {
    if (isSpace(at) && text.startsWith("-", at + 1) && text.startsWith(right, at + 2)) {
      at += 2 + right.length();
      while (isSpace(at)) {
        at++;
      }
      return true;
    }
    boolean found = text.startsWith(right, at);
    at += found ? right.length() : 0;
    return found;
  }

  private void scanToken(boolean joined) {
    if ("\"'`".indexOf(text.charAt(at)) >= 0) {
      take(Kind.LITERAL, endOfQuoted(), joined);
      return;
    }
    for (Map.Entry<Kind, Pattern> shape : SHAPES) {
      Matcher match = shape.getValue().matcher(text).region(at, text.length());
      if (match.lookingAt()) {
        take(shape.getKey(), match.end(), joined);
        return;
      }
    }
    String character = Character.toString(text.codePointAt(at));
    String hint =
        character.equals("-") && joined ? ". Read a key with a dash as: index . \"a-b\"" : "";
    throw error(
        at, "the character %s cannot be used here%s".formatted(Names.quoted(character), hint));
  }

  private int endOfQuoted() {
    char quote = text.charAt(at);
    boolean raw = quote == '`';
    for (int i = at + 1; i < text.length() && (raw || text.charAt(i) != '\n'); i++) {
      if (text.charAt(i) == quote) {
        return i + 1;
      }
      i += !raw && text.charAt(i) == '\\' ? 1 : 0;
    }
    throw error(at, "this quote is never closed");
  }

  private void take(Kind kind, int end, boolean joined) {
    if (tokens.size() >= MAX_TOKENS) {
      throw error(at, "the template has more than " + MAX_TOKENS + " parts");
    }
    tokens.add(new TemplateToken(kind, text.substring(at, end), at, joined));
    at = end;
  }

  private boolean trimsBefore(int delimiter) {
    return text.startsWith("-", delimiter + left.length())
        && isSpace(delimiter + left.length() + 1);
  }

  private boolean isSpace(int offset) {
    return offset < text.length() && " \t\r\n".indexOf(text.charAt(offset)) >= 0;
  }

  private static Map.Entry<Kind, Pattern> shape(Kind kind, String pattern) {
    return Map.entry(kind, Pattern.compile(pattern));
  }
}
