package dev.steppe.core.filter;

import com.google.re2j.PatternSyntaxException;
import dev.steppe.jobspec.text.Names;
import dev.steppe.jobspec.text.Regexes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads one expression. `not` binds tightest, then `and`, then `or`. */
final class FilterParser {
  private static final int MAX_LENGTH = 4096;
  private static final int MAX_DEPTH = 32;
  private static final Pattern NAME = Pattern.compile("[a-zA-Z_][\\w/]*+");
  private static final Pattern STEP = Pattern.compile("\\.[\\w/]++");
  private static final Pattern NUMBER = Pattern.compile("-?\\d++(?:\\.\\d++)?+(?!\\w)");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:[\\\\\"nrt]|u\\p{XDigit}{4})");

  /** Which of the two it stands for is known only once the operator has been read. */
  private record Operand(String value, List<String> path) {}

  private final String text;
  private int at;
  private int depth;

  FilterParser(String text) {
    this.text = text;
  }

  Clause whole() {
    if (text.length() > MAX_LENGTH) {
      throw new FilterException("an expression has at most %d characters".formatted(MAX_LENGTH));
    }
    Clause clause = or();
    skipSpace();
    if (at < text.length()) {
      throw expected("`and`, `or` or the end");
    }
    return clause;
  }

  private Clause or() {
    return new Clause.Or(separated("or", () -> new Clause.And(separated("and", this::nested))));
  }

  private <T> List<T> separated(String separator, Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (take(separator));
    return items;
  }

  private Clause nested() {
    if (++depth > MAX_DEPTH) {
      throw new FilterException("an expression nests at most %d deep".formatted(MAX_DEPTH));
    }
    Clause clause = term();
    depth--;
    return clause;
  }

  private Clause term() {
    if (take("not")) {
      return new Clause.Not(nested());
    }
    if (take("(")) {
      Clause inner = or();
      require(")");
      return inner;
    }
    if (take("any")) {
      return quantified(false);
    }
    return take("all") ? quantified(true) : comparison();
  }

  private Clause quantified(boolean all) {
    List<String> path = path(operand());
    require("as");
    List<String> names = separated(",", this::name);
    if (names.size() > 2) {
      throw expected("at most two names");
    }
    require("{");
    Clause body = or();
    require("}");
    return negated(all, new Clause.Any(path, names, negated(all, body)));
  }

  private Clause comparison() {
    Operand left = operand();
    if (take("==")) {
      return new Clause.Equal(path(left), operand().value());
    }
    if (take("!=")) {
      return new Clause.Not(new Clause.Equal(path(left), operand().value()));
    }
    if (take("is")) {
      boolean not = take("not");
      if (take("nil")) {
        return negated(not, new Clause.Nil(path(left)));
      }
      require("empty");
      return negated(not, new Clause.Empty(path(left)));
    }
    boolean not = take("not");
    if (take("in")) {
      return negated(not, new Clause.Contains(path(operand()), left.value()));
    }
    if (take("contains")) {
      return negated(not, new Clause.Contains(path(left), operand().value()));
    }
    if (!take("matches")) {
      throw expected("==, !=, in, contains, matches or is");
    }
    try {
      return negated(not, new Clause.Matches(path(left), Regexes.compile(operand().value())));
    } catch (PatternSyntaxException e) {
      throw expected("a valid regular expression (%s)".formatted(e.getDescription()));
    }
  }

  private static Clause negated(boolean not, Clause clause) {
    return not ? new Clause.Not(clause) : clause;
  }

  private List<String> path(Operand operand) {
    if (operand.path().isEmpty()) {
      throw expected("a selector in place of " + Names.quoted(operand.value()));
    }
    return operand.path();
  }

  private Operand operand() {
    skipSpace();
    if (text.startsWith("\"", at) || text.startsWith("`", at)) {
      String value = string();
      return new Operand(value, value.startsWith("/") ? pointer(value) : List.of());
    }
    String number = read(NUMBER);
    if (!number.isEmpty()) {
      return new Operand(number, List.of());
    }
    List<String> path = new ArrayList<>(List.of(name()));
    while (true) {
      String step = read(STEP);
      if (!step.isEmpty()) {
        path.add(step.substring(1));
      } else if (take("[")) {
        path.add(string());
        require("]");
      } else {
        return new Operand(String.join(".", path), List.copyOf(path));
      }
    }
  }

  private static List<String> pointer(String pointer) {
    return Stream.of(pointer.substring(1).split("/", -1))
        .map(step -> step.replace("~1", "/").replace("~0", "~"))
        .toList();
  }

  private String name() {
    skipSpace();
    String name = read(NAME);
    if (name.isEmpty()) {
      throw expected("a name or a value");
    }
    return name;
  }

  private String string() {
    boolean raw = take("`");
    if (!raw) {
      require("\"");
    }
    var value = new StringBuilder();
    while (!text.startsWith(raw ? "`" : "\"", at)) {
      if (at == text.length()) {
        throw expected("a closing quote");
      }
      value.append(!raw && text.charAt(at) == '\\' ? escaped() : text.charAt(at++));
    }
    at++;
    return value.toString();
  }

  private char escaped() {
    String escape = read(ESCAPE);
    if (escape.isEmpty()) {
      throw expected("a known escape, or text in backticks, which has none,");
    }
    return escape.charAt(1) == 'u'
        ? (char) Integer.parseInt(escape.substring(2), 16)
        : escape.translateEscapes().charAt(0);
  }

  /** Takes a symbol, or a whole word. */
  private boolean take(String token) {
    skipSpace();
    int end = at + token.length();
    boolean runsOn =
        Character.isLetter(token.charAt(0))
            && end < text.length()
            && (Character.isLetterOrDigit(text.charAt(end))
                || "_./[".indexOf(text.charAt(end)) >= 0);
    if (runsOn || !text.startsWith(token, at)) {
      return false;
    }
    at = end;
    return true;
  }

  private void require(String token) {
    if (!take(token)) {
      throw expected("`" + token + "`");
    }
  }

  private String read(Pattern pattern) {
    Matcher match = pattern.matcher(text).region(at, text.length());
    if (!match.lookingAt()) {
      return "";
    }
    at = match.end();
    return match.group();
  }

  private void skipSpace() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
  }

  private FilterException expected(String what) {
    return new FilterException("expected %s at character %d".formatted(what, at + 1));
  }
}
