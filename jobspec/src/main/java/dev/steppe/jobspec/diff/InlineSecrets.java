package dev.steppe.jobspec.diff;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the secrets inside a text: by their own shape, or by the name that they are given. It takes
 * time in proportion to the text.
 */
final class InlineSecrets {
  /**
   * The pattern's first group is the secret. It is tried only on a text that has one of the signs,
   * which are far quicker to find.
   */
  private record Shape(Pattern pattern, List<String> signs) {
    Shape(String pattern, String... signs) {
      this(Pattern.compile(pattern), List.of(signs));
    }
  }

  private static final List<Shape> SHAPES =
      List.of(
          new Shape(
              "(?s)-----BEGIN [A-Z ]{0,32}PRIVATE KEY[A-Z ]{0,8}-----(.+?)(?=-----END |\\z)",
              "PRIVATE KEY"),
          new Shape("://[^/:@\\s]*+:([^\\s/]+)@", "@"),
          new Shape("(?<![\\w.-])[\\w.-]++:([^\\s@]{1,256}+)@(?:tcp|unix)\\(", "@tcp(", "@unix("),
          new Shape("(?<!\\S)(?:-u|--user)[ =]['\"]?[^\\s:]{1,128}+:([^\\s'\"]++)", "-u"),
          new Shape("\\bBearer ++([\\w.~+/=-]++)", "Bearer "),
          new Shape("(?<![\\w-])(eyJ[\\w-]{8,}+\\.[\\w-]++\\.[\\w-]*+)", "eyJ"),
          new Shape("hooks\\.slack\\.com/services/([\\w/]++)", "hooks.slack"),
          tokens("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-"),
          tokens("xoxb-", "xoxp-", "hvs.", "hvb.", "sk_live_", "rk_live_"));

  private static final Pattern NAMED =
      Pattern.compile(
          "([\\w.-]++)(?:\\\\?[\"'])?(?:[ \\t]*+(=>|=(?!=)|:(?!=|//))[ \\t]*+|(>)|[ \\t]++)");

  /**
   * What the node or a template fills in is not in the job, and is what a reviewer needs to see.
   */
  private static final Pattern REFERENCE =
      Pattern.compile(
          "\\$\\{[^}\\n]{0,256}+}|\\{\\{(?![^}\\n]{0,256}?(?:[dD]efault|\\bor ))[^}\\n]{0,256}+}}");

  private static final Pattern YAML_BLOCK = Pattern.compile("[|>][+-]?\\r?\\n");

  private record Span(int start, int end) {}

  private final String text;

  private InlineSecrets(String text) {
    this.text = text;
  }

  /** The text with each secret replaced by what {@code mask} gives for it. */
  static String replace(String text, UnaryOperator<String> mask) {
    List<Span> spans = new InlineSecrets(text).find();
    var masked = new StringBuilder();
    int done = 0;
    for (Span span : spans) {
      String secret = text.substring(span.start(), span.end());
      if (span.start() >= done && !REFERENCE.matcher(secret).replaceAll("").isBlank()) {
        masked.append(text, done, span.start()).append(mask.apply(secret));
        done = span.end();
      } else if (span.start() < done) {
        done = Math.max(done, span.end());
      }
    }
    return done == 0 ? text : masked.append(text, done, text.length()).toString();
  }

  private List<Span> find() {
    List<Span> spans = new ArrayList<>();
    for (Shape shape : SHAPES) {
      if (shape.signs().stream().anyMatch(text::contains)) {
        shape
            .pattern()
            .matcher(text)
            .results()
            .forEach(found -> spans.add(new Span(found.start(1), found.end(1))));
      }
    }
    BitSet names = likelyNames();
    Matcher named = NAMED.matcher(text);
    int name = names.nextSetBit(0);
    while (name >= 0) {
      Span value =
          named.region(name, text.length()).lookingAt() && suggestsSecret(named.group(1))
              ? valueAfter(named)
              : null;
      if (value != null) {
        spans.add(value);
      }
      name = names.nextSetBit(value == null ? name + 1 : value.end());
    }
    spans.sort(Comparator.comparingInt(Span::start).thenComparingInt(span -> -span.end()));
    return spans;
  }

  /** Where the names begin that have a telling word in them. */
  private BitSet likelyNames() {
    char[] letters = text.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      letters[i] = Character.toLowerCase(letters[i]);
    }
    String lower = new String(letters);
    var starts = new BitSet();
    for (String word : SecretMasking.TELLING) {
      int at = lower.indexOf(word);
      while (at >= 0) {
        int start = at;
        while (start > 0 && isInName(letters[start - 1])) {
          start--;
        }
        while (at < letters.length && isInName(letters[at])) {
          at++;
        }
        starts.set(start);
        at = lower.indexOf(word, at);
      }
    }
    return starts;
  }

  private static boolean isInName(char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '.' || c == '-';
  }

  private static Shape tokens(String... prefixes) {
    String any = Stream.of(prefixes).map(Pattern::quote).collect(Collectors.joining("|"));
    return new Shape("(?<![\\w-])((?:" + any + ")[\\w.-]{16,}+)", prefixes);
  }

  /** Of a dotted name the last part counts, since {@code routers.auth.rule} names no secret. */
  private static boolean suggestsSecret(String name) {
    return SecretMasking.suggestsSecret(name.substring(name.lastIndexOf('.') + 1))
        || name.toLowerCase(Locale.ROOT).endsWith("auth.users");
  }

  /**
   * What stands before the name tells the syntax, and so where the value ends. Null if there is
   * none.
   */
  private @Nullable Span valueAfter(Matcher named) {
    int start = named.end();
    char before = named.start() == 0 ? '\n' : text.charAt(named.start() - 1);
    int indent = indentOf(named.start());
    boolean flag = named.group(1).startsWith("-");
    if (named.group(3) != null) {
      return before == '<' ? until(start, "<") : null;
    }
    if (named.group(2) == null) {
      boolean hasValue = flag ? !text.startsWith("-", start) : indent >= 0 && isLastWord(start);
      return hasValue ? quotedOr(start, " \t\r\n") : null;
    }
    if (named.group(2).equals(":")
        && indent >= 0
        && YAML_BLOCK.matcher(text).region(start, text.length()).lookingAt()) {
      return indentedBeyond(indent, start);
    }
    if (indent >= 0) {
      Span line = quotedOr(start, "\r\n");
      int nextFlag = flag ? text.substring(line.start(), line.end()).indexOf(" -") : -1;
      return nextFlag < 0 || line.start() > start ? line : new Span(start, start + nextFlag);
    }
    return switch (before) {
      case '?', '&' -> until(start, "& \t\r\n\"'");
      case ';' -> quotedOr(start, ";\r\n");
      case '"', '\'' -> quotedOr(start, before + "\r\n");
      // In prose, a colon gives no value.
      default ->
          named.group(2).equals(":") && !isInMap(named.start()) ? null : quotedOr(start, " \t\r\n");
    };
  }

  /** -1 unless the name is the first thing on its line. */
  private int indentOf(int name) {
    int start =
        text.startsWith("export ", name - 7)
            ? name - 7
            : text.startsWith("- ", name - 2) ? name - 2 : name;
    int line = start;
    while (line > 0 && (text.charAt(line - 1) == ' ' || text.charAt(line - 1) == '\t')) {
      line--;
    }
    return line == 0 || text.charAt(line - 1) == '\n' ? start - line : -1;
  }

  private boolean isLastWord(int start) {
    int end = until(start, " \t\r\n").end();
    return end == text.length() || "\r\n".indexOf(text.charAt(end)) >= 0;
  }

  private boolean isInMap(int name) {
    return text.substring(Math.max(0, name - 2), name).matches(".?[{,] ?");
  }

  private Span quotedOr(int start, String ends) {
    int quote = text.startsWith("\\", start) ? start + 1 : start;
    return text.startsWith("\"", quote) || text.startsWith("'", quote)
        ? until(quote + 1, text.charAt(quote) + "\r\n")
        : until(start, ends);
  }

  /** A reference or an escaped character ends nothing. */
  private Span until(int start, String ends) {
    Matcher reference = REFERENCE.matcher(text);
    int end = start;
    while (end < text.length() && ends.indexOf(text.charAt(end)) < 0) {
      char next = text.charAt(end);
      if ((next == '$' || next == '{') && reference.region(end, text.length()).lookingAt()) {
        end = reference.end();
      } else {
        end = Math.min(text.length(), end + (next == '\\' ? 2 : 1));
      }
    }
    return new Span(start, end);
  }

  private Span indentedBeyond(int indent, int start) {
    int end = until(start, "\n").end();
    while (text.startsWith("\n" + " ".repeat(indent + 1), end)) {
      end = until(end + 1, "\n").end();
    }
    return new Span(start, end);
  }
}
