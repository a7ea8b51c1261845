package dev.steppe.jobspec.template;

import dev.steppe.jobspec.text.SavedText;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** Reads what a template with {@code env = true} rendered: lines of {@code NAME=value}. */
public final class EnvFile {
  private static final Pattern NAME = Pattern.compile("(?:export[ \\t]++)?([A-Za-z_][\\w./]*+)");

  private EnvFile() {}

  /**
   * The variables that the text sets.
   *
   * @throws TemplateException naming the first line that is not understood
   */
  public static Map<String, String> parse(String text) {
    Map<String, String> variables = new TreeMap<>();
    List<String> lines = SavedText.clean(text).lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      if (!line.isEmpty() && !line.startsWith("#")) {
        try {
          read(line, variables);
        } catch (RenderException fault) {
          throw new TemplateException("line %d of the result".formatted(i + 1), fault.problem());
        }
      }
    }
    return variables;
  }

  private static void read(String line, Map<String, String> variables) {
    int equals = line.indexOf('=');
    Matcher name = NAME.matcher(line.substring(0, Math.max(0, equals)).strip());
    if (!name.matches()) {
      throw new RenderException(
          "expected NAME=value. Pass a value of several lines through toJSON");
    }
    String value = value(line.substring(equals + 1).strip());
    if (value.contains("\0")) {
      throw new RenderException("a variable cannot hold a NUL character");
    }
    variables.put(name.group(1), value);
  }

  /** Bare, 'literal' and "JSON" parts may follow one another, up to a bare # and its comment. */
  private static String value(String written) {
    var value = new StringBuilder();
    int kept = 0;
    for (int at = 0; at < written.length() && written.charAt(at) != '#'; at++) {
      char c = written.charAt(at);
      if (c == '"' || c == '\'') {
        int end = closingQuote(written, at);
        value.append(
            c == '"' ? unquote(written.substring(at, end + 1)) : written.substring(at + 1, end));
        at = end;
      } else {
        value.append(c);
      }
      kept = c == ' ' || c == '\t' ? kept : value.length();
    }
    return value.substring(0, kept);
  }

  private static int closingQuote(String written, int opening) {
    char quote = written.charAt(opening);
    for (int at = opening + 1; at < written.length(); at++) {
      if (written.charAt(at) == quote) {
        return at;
      }
      at += quote == '"' && written.charAt(at) == '\\' ? 1 : 0;
    }
    throw new RenderException("a quote is never closed. Pass the value through toJSON");
  }

  private static String unquote(String quoted) {
    try {
      return JsonMapper.shared().readTree(quoted).asString();
    } catch (JacksonException _) {
      throw new RenderException(
          "a value in double quotes must be valid JSON. Pass it through toJSON");
    }
  }
}
