package dev.steppe.jobspec.template;

import dev.steppe.jobspec.text.Names;

/** A piece of a template. It is {@code joined} if no space comes before it. */
record TemplateToken(Kind kind, String text, int at, boolean joined) {

  enum Kind {
    TEXT,
    OPEN,
    CLOSE,
    WORD,
    FIELD,
    VARIABLE,
    LITERAL,
    SYMBOL,
    END
  }

  boolean is(String spelling) {
    return (kind == Kind.SYMBOL || kind == Kind.WORD) && text.equals(spelling);
  }

  String described() {
    return switch (kind) {
      case END -> "the end of the template";
      case LITERAL -> "a constant";
      default -> Names.quoted(text);
    };
  }
}
