package dev.steppe.jobspec.hcl.syntax;

import dev.steppe.jobspec.hcl.source.Range;

/** A template as it is read, before its whitespace is settled and its directives are paired. */
sealed interface TemplatePiece {
  /** Literal text. In a heredoc a piece ends with its line, which is as far as ~ strips. */
  record Text(String text) implements TemplatePiece {}

  /** <code>${ expression }</code>. */
  record Interpolation(Expr expression) implements TemplatePiece {}

  /** <code>%{ if condition }</code>. */
  record If(Expr condition, Range range) implements TemplatePiece {}

  /** <code>%{ for ... }</code>. */
  record For(Expr.Loop loop, Range range) implements TemplatePiece {}

  /** {@code else}, {@code endif} or {@code endfor}. */
  record Closer(String keyword, Range range) implements TemplatePiece {}
}
