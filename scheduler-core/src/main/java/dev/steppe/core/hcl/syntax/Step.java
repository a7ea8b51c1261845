package dev.steppe.core.hcl.syntax;

import dev.steppe.core.hcl.source.Range;
import java.util.List;

/** One step into a value. */
public sealed interface Step {

  /** {@code .name}. */
  record Member(String name, Range range) implements Step {}

  /** {@code [key]}, or the older {@code .0}. */
  record Index(Expr key, Range range) implements Step {}

  /** {@code [*]} or {@code .*}, and the steps to take into each element. */
  record Splat(List<Step> each, Range range) implements Step {}
}
