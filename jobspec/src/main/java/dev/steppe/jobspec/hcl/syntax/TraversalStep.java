package dev.steppe.jobspec.hcl.syntax;

import dev.steppe.jobspec.hcl.source.Range;
import java.util.List;

/** One step into a value. */
public sealed interface TraversalStep {

  /** {@code .name}. */
  record Member(String name, Range range) implements TraversalStep {}

  /** {@code [key]}, or the older {@code .0}. */
  record Index(Expr key, Range range) implements TraversalStep {}

  /** {@code [*]} or {@code .*}, and the steps to take into each element. */
  record Splat(List<TraversalStep> each, Range range) implements TraversalStep {}
}
