package dev.steppe.jobspec.hcl.syntax;

import dev.steppe.jobspec.hcl.source.LimitExceededException;
import java.util.function.Supplier;

/** Bounds the stack and the memory that parsing a document and its variables may take. */
final class SyntaxLimits {
  private static final int MAX_DEPTH = 64;
  private static final int MAX_ELEMENTS = 250_000;

  private int depth;
  private int elements;

  /** Parses something that lies one level further in. */
  <T> T nested(Supplier<T> parser) {
    if (depth == MAX_DEPTH) {
      throw new LimitExceededException(
          "Nesting too deep",
          "Blocks and expressions may be nested at most " + MAX_DEPTH + " levels deep.");
    }
    depth++;
    try {
      return parser.get();
    } finally {
      depth--;
    }
  }

  void countElement() {
    if (++elements > MAX_ELEMENTS) {
      throw new LimitExceededException(
          "File too large",
          "A file and its variables may hold at most 250,000 names, values and other elements.");
    }
  }
}
