package dev.steppe.jobspec.hcl.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.jobspec.hcl.value.Converter;
import dev.steppe.jobspec.hcl.value.TextBuilder;
import dev.steppe.jobspec.hcl.value.Value;
import java.util.HexFormat;

/**
 * {@code yamlencode}. The text usually becomes a template, where any difference from Nomad's would
 * replace a task; SnakeYAML folds and escapes differently, so this follows Nomad's output instead.
 */
final class YamlEncoder {
  private static final int STEP = 2;
  private static final int FOLD_AFTER_COLUMN = 80;
  private static final int LONGEST_SIMPLE_KEY = 128;
  private static final String ESCAPED = "\0\007\b\t\n\013\f\r\033\"\\\u0085\u2028\u2029";
  private static final String ESCAPES = "0abtnvfre\"\\NLP";

  private final TextBuilder out = new TextBuilder();
  private int column;

  private YamlEncoder() {}

  static Value encode(Value value) {
    var yaml = new YamlEncoder();
    boolean collection = value instanceof Value.Seq || value instanceof Value.Obj;
    yaml.node(value, collection ? 0 : STEP);
    yaml.startLine(0);
    return yaml.out.add(collection || value instanceof Value.Str ? "" : "...\n").toValue();
  }

  /** Writes a value here; any further lines of it start at {@code indent}. */
  private void node(Value value, int indent) {
    switch (value) {
      case Value.Null _ -> write("null");
      case Value.Bool _, Value.Num _ -> write(Converter.string(value));
      case Value.Str(String text) when fitsBlock(text) -> block(text, indent);
      case Value.Str(String text) -> quoted(text, indent, true);
      case Value.Seq seq when seq.items().isEmpty() -> write("[]");
      case Value.Obj obj when obj.fields().isEmpty() -> write("{}");
      case Value.Seq seq -> seq.items().forEach(item -> marked("- ", item, indent));
      case Value.Obj obj -> obj.fields().forEach((key, field) -> entry(key, field, indent));
    }
  }

  private void marked(String mark, Value value, int indent) {
    startLine(indent);
    write(mark);
    node(value, indent + STEP);
  }

  private void entry(String key, Value value, int indent) {
    if (key.getBytes(UTF_8).length > LONGEST_SIMPLE_KEY
        || key.chars().anyMatch(YamlEncoder::isLineBreak)) {
      marked("? ", Value.of(key), indent);
      marked(": ", value, indent);
      return;
    }
    startLine(indent);
    quoted(key, indent, false);
    boolean items = value instanceof Value.Seq seq && !seq.items().isEmpty();
    boolean fields = value instanceof Value.Obj obj && !obj.fields().isEmpty();
    write(items || fields ? ":" : ": ");
    node(value, items ? indent : indent + STEP);
  }

  private static boolean fitsBlock(String text) {
    return text.contains("\n")
        && !text.endsWith(" ")
        && !text.contains(" \n")
        && text.codePoints().allMatch(c -> c == '\n' || isPrintable(c));
  }

  private void block(String text, int indent) {
    write(text.startsWith(" ") || text.startsWith("\n") ? "|2" : "|");
    write(!text.endsWith("\n") ? "-" : text.equals("\n") || text.endsWith("\n\n") ? "+" : "");
    newline();
    text.codePoints()
        .forEach(c -> {
          if (c == '\n') {
            newline();
          } else {
            if (column == 0) {
              startLine(indent);
            }
            write(c);
          }
        });
  }

  private void quoted(String text, int indent, boolean folds) {
    write("\"");
    for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      int c = text.codePointAt(i);
      boolean inner = i > 0 && i < text.length() - 1;
      if (c == ' ' && folds && inner && column > FOLD_AFTER_COLUMN && text.charAt(i - 1) != ' ') {
        newline();
        startLine(indent);
        write(text.charAt(i + 1) == ' ' ? "\\" : "");
      } else if (isPrintable(c) && c != '"' && c != '\\') {
        write(c);
      } else {
        write(escape(c));
      }
    }
    write("\"");
  }

  private static String escape(int c) {
    if (ESCAPED.indexOf(c) >= 0) {
      return "\\" + ESCAPES.charAt(ESCAPED.indexOf(c));
    }
    HexFormat hex = HexFormat.of().withUpperCase();
    return c <= 0xFF
        ? "\\x" + hex.toHexDigits(c, 2)
        : c <= 0xFFFF ? "\\u" + hex.toHexDigits(c, 4) : "\\U" + hex.toHexDigits(c);
  }

  private static boolean isPrintable(int c) {
    return c <= 0xFFFD && !Character.isISOControl(c) && !isLineBreak(c) && c != 0xFEFF;
  }

  private static boolean isLineBreak(int c) {
    return c == '\n' || c == '\r' || c == 0x85 || c == 0x2028 || c == 0x2029;
  }

  /** Moves to a column, on a new line if this one is past it. After "- " it is not. */
  private void startLine(int indent) {
    if (column > indent) {
      newline();
    }
    write(" ".repeat(indent - column));
  }

  private void newline() {
    out.add("\n");
    column = 0;
  }

  private void write(String ascii) {
    out.add(ascii);
    column += ascii.length();
  }

  private void write(int codePoint) {
    out.addCodePoint(codePoint);
    column++;
  }
}
