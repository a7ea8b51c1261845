package dev.steppe.jobspec.schema;

/** Names a field as a job file would, such as {@code group["web"].task["app"].env["PORT"]}. */
public final class Paths {
  private static final int LONGEST_KEY = 160;

  private Paths() {}

  /** The path of a field of the block at {@code parent}, which is empty for the job. */
  public static String field(String parent, Declaration field) {
    return parent.isEmpty() ? field.displayName() : parent + "." + field.displayName();
  }

  /** The path of one of the blocks that {@code field} holds. */
  public static String block(String parent, Declaration field, Record block) {
    String key = field.shape() == Shape.BLOCK_LIST ? identity(block) : "";
    return key.isEmpty() ? field(parent, field) : entry(field(parent, field), key);
  }

  /** The path of one entry of a map. */
  public static String entry(String map, String key) {
    return map + "[" + quote(key) + "]";
  }

  /** What tells a block from its siblings; empty if nothing does. */
  public static String identity(Record block) {
    var key = new StringBuilder();
    for (Declaration field : BlockType.of(block).identity()) {
      key.append(key.isEmpty() ? "" : " ").append(field.meaning(block));
    }
    return key.toString();
  }

  /** A user's text in quotes, short, on one line and with no control characters. */
  public static String quote(String text) {
    var quoted = new StringBuilder("\"");
    text.codePoints()
        .limit(LONGEST_KEY)
        .forEach(c -> {
          if (Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE) {
            quoted.append(String.format("\\u%04x", c));
          } else {
            quoted.append(c == '"' || c == '\\' ? "\\" : "").appendCodePoint(c);
          }
        });
    return quoted
        .append(text.codePointCount(0, text.length()) > LONGEST_KEY ? "...\"" : "\"")
        .toString();
  }
}
