package dev.steppe.jobspec.hcl;

import static java.util.stream.Collectors.joining;

import dev.steppe.jobspec.hcl.syntax.Identifiers;
import dev.steppe.jobspec.hcl.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Writes values as tidy HCL that reads back as the same values. An {@code indent} is the number of
 * spaces before the line on which the text will start.
 */
public final class HclWriter {
  private static final int STEP = 2;
  private static final int LONGEST_INLINE_LIST = 72;

  private HclWriter() {}

  public static boolean isIdentifier(String name) {
    return Identifiers.isValid(name);
  }

  /** An argument's value. It may be a heredoc, so nothing else may follow on its last line. */
  public static String value(Value value, int indent) {
    return switch (value) {
      case Value.Null _ -> "null";
      case Value.Bool(boolean truth) -> Boolean.toString(truth);
      case Value.Num number -> number.text();
      case Value.Str(String text) -> text(text, indent);
      case Value.Seq seq -> list(seq.items(), indent);
      case Value.Obj obj -> object(obj.fields(), indent);
    };
  }

  /** A string in quotes, on one line. It is also fit to be a label. */
  public static String string(String text) {
    var out = new StringBuilder("\"");
    escapeTemplates(text)
        .codePoints()
        .forEach(c -> {
          switch (c) {
            case '"', '\\' -> out.append('\\').append((char) c);
            case '\n' -> out.append("\\n");
            case '\r' -> out.append("\\r");
            case '\t' -> out.append("\\t");
            default ->
                out.append(isUnprintable(c) ? "\\u%04x".formatted(c) : Character.toString(c));
          }
        });
    return out.append('"').toString();
  }

  /** A heredoc for text made of whole, printable lines, and otherwise a string in quotes. */
  public static String text(String text, int indent) {
    if (!text.endsWith("\n")
        || text.isBlank()
        || text.chars().anyMatch(c -> c != '\n' && c != '\t' && isUnprintable(c))) {
      return string(text);
    }
    List<String> lines = escapeTemplates(text).lines().toList();
    Set<String> taken = lines.stream().map(String::strip).collect(Collectors.toSet());
    String marker = "EOF";
    for (int i = 2; taken.contains(marker); i++) {
      marker = "EOF" + i;
    }
    // <<- would also remove any indentation that all the lines have of their own.
    if (lines.stream().allMatch(line -> line.isBlank() || Character.isWhitespace(line.charAt(0)))) {
      return "<<" + marker + "\n" + String.join("\n", lines) + "\n" + marker;
    }
    return lines.stream()
        .map(line -> line.isBlank() ? line : " ".repeat(indent + STEP) + line)
        .collect(joining("\n", "<<-" + marker + "\n", "\n" + " ".repeat(indent) + marker));
  }

  private static String list(List<Value> items, int indent) {
    List<String> written =
        items.stream()
            .map(item ->
                item instanceof Value.Str(String text) ? string(text) : value(item, indent + STEP))
            .toList();
    String inline = String.join(", ", written);
    if (inline.length() <= LONGEST_INLINE_LIST && !inline.contains("\n")) {
      return "[" + inline + "]";
    }
    return written.stream()
        .map(item -> " ".repeat(indent + STEP) + item + ",\n")
        .collect(joining("", "[\n", " ".repeat(indent) + "]"));
  }

  private static String object(Map<String, Value> fields, int indent) {
    if (fields.isEmpty()) {
      return "{}";
    }
    int width =
        fields.keySet().stream()
            .mapToInt(name -> key(name).length())
            .filter(length -> length <= LONGEST_INLINE_LIST)
            .max()
            .orElse(0);
    var out = new StringBuilder("{\n");
    fields.forEach((name, value) -> {
      String key = key(name);
      out.repeat(' ', indent + STEP).append(key).repeat(' ', Math.max(0, width - key.length()));
      out.append(" = ").append(value(value, indent + STEP)).append('\n');
    });
    return out.repeat(' ', indent).append('}').toString();
  }

  // A bare "for" would open a for expression.
  private static String key(String name) {
    return isIdentifier(name) && !name.equals("for") ? name : string(name);
  }

  private static String escapeTemplates(String text) {
    return text.replace("${", "$${").replace("%{", "%%{");
  }

  private static boolean isUnprintable(int c) {
    return Character.isISOControl(c) || c == 0x2028 || c == 0x2029 || c == 0xFEFF;
  }
}
