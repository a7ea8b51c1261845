package dev.steppe.jobspec.hcl.syntax;

import com.google.re2j.Pattern;

/** Finds where an item with a syntax error ends, so that the errors after it can be found too. */
final class Recovery {
  private static final Pattern ITEM_START =
      Pattern.compile("[ \\t]*[A-Za-z_][\\w-]*[ \\t]*(=[^=>]|\\{|\"[^\"]*\"[ \\t]*\\{)");
  private static final int LONGEST_ITEM_START = 120;

  private final Cursor in;
  private final int error;
  private int braces;
  private int brackets;

  private Recovery(Cursor in, int error) {
    this.in = in;
    this.error = error;
  }

  /** Moves from an item's start to the newline that ends it, or to its block's closing brace. */
  static void skipItem(Cursor in, int start, int error) {
    in.moveTo(start);
    new Recovery(in, error).skip();
  }

  private void skip() {
    while (in.peek() != Cursor.END && !atItemEnd()) {
      if (in.take("\"")) {
        skipString();
      } else if (in.take("<<")) {
        skipHeredoc();
      } else if (in.at("#") || in.at("//")) {
        in.moveTo(in.lineEnd());
      } else if (in.take("/*")) {
        int end = in.text.indexOf("*/", in.position());
        in.moveTo(end < 0 ? in.text.length() : end + 2);
      } else {
        switch (in.peek()) {
          case '{' -> braces++;
          case '}' -> braces--;
          case '[', '(' -> brackets++;
          case ']', ')' -> brackets--;
          default -> {}
        }
        in.advance(1);
      }
    }
  }

  private boolean atItemEnd() {
    if (braces > 0) {
      return false;
    }
    return in.peek() == '}' || (in.peek() == '\n' && (brackets <= 0 || nextLineStartsItem()));
  }

  // A bracket that is never closed must not swallow the rest of the file.
  private boolean nextLineStartsItem() {
    int start = in.position() + 1;
    int end = in.text.indexOf('\n', start);
    end = Math.min(end < 0 ? in.text.length() : end, start + LONGEST_ITEM_START);
    if (end < error) {
      return false;
    }
    in.limits.countElement();
    return ITEM_START.matcher(in.text.substring(start, end)).lookingAt();
  }

  private void skipString() {
    int open = 0;
    while (!in.atLineEnd() && !(open == 0 && in.take("\""))) {
      if (in.take("${") || in.take("%{")) {
        open++;
      } else if (open > 0 && in.take("}")) {
        open--;
      } else if (!in.take("$${") && !in.take("%%{") && !in.take("\\\"") && !in.take("\\\\")) {
        in.advance(1);
      }
    }
  }

  private void skipHeredoc() {
    in.take("-");
    while (in.at(" ") || in.at("'") || in.at("\"")) {
      in.advance(1);
    }
    String marker = in.identifier();
    if (!marker.isEmpty()) {
      do {
        in.moveTo(in.lineEnd() + 1);
      } while (in.peek() != Cursor.END && !TemplateParser.takeClosingMarker(in, marker));
    }
  }
}
