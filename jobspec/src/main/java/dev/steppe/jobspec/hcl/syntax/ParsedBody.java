package dev.steppe.jobspec.hcl.syntax;

import dev.steppe.jobspec.hcl.source.Range;
import java.util.List;
import java.util.Optional;

/** The contents of a file or a block before evaluation, whichever syntax they were written in. */
public record ParsedBody(List<Argument> arguments, List<Nested> blocks, Range range) {
  /** {@code name = expression}. */
  public record Argument(String name, Expr expression, Range nameRange) {}

  /** A block; the range covers its type and labels. */
  public record Nested(String type, List<String> labels, ParsedBody body, Range range) {}

  static ParsedBody empty(Range range) {
    return new ParsedBody(List.of(), List.of(), range);
  }

  public Optional<Expr> expression(String name) {
    return arguments.stream()
        .filter(argument -> argument.name().equals(name))
        .map(Argument::expression)
        .findFirst();
  }

  public List<Nested> blocks(String type) {
    return blocks.stream().filter(block -> block.type().equals(type)).toList();
  }
}
