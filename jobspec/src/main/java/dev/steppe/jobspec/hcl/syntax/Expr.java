package dev.steppe.jobspec.hcl.syntax;

import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression. Chains of operators and of steps are lists, so that length is never depth. */
public sealed interface Expr {
  Range range();

  /** Stands where a syntax error was reported. */
  record Invalid(Range range) implements Expr {}

  /** {@code null}, a bool, or a string with nothing to interpolate. */
  record Literal(Value value, Range range) implements Expr {}

  /** A number, still as text because reading a huge one is work that evaluation must count. */
  record Numeral(String text, Range range) implements Expr {}

  /**
   * A name and the constant steps after it, such as {@code meta["rack"]}.
   *
   * @param asWritten the reference as an interpolation, for when only a node can resolve it
   */
  record Reference(String name, List<TraversalStep> steps, String asWritten, Range range)
      implements Expr {}

  /** Steps into any other value. */
  record Traversal(Expr target, List<TraversalStep> steps, Range range) implements Expr {}

  /** {@code name(a, b)}, or {@code name(a, list...)} if it expands its last argument. */
  record Call(String name, List<Expr> arguments, boolean expands, Range range) implements Expr {}

  /** {@code [a, b]}. */
  record Tuple(List<Expr> items, Range range) implements Expr {}

  /** <code>{ key = value }</code>. */
  record Fields(List<Field> fields, Range range) implements Expr {}

  /** One entry of an object. */
  record Field(Expr key, Expr value) {}

  /** {@code for key, value in collection}. */
  record Loop(@Nullable String keyName, String valueName, Expr collection) {}

  /** Makes an object if it has a key, and otherwise a tuple. */
  record For(
      Loop loop,
      @Nullable Expr key,
      Expr value,
      boolean groups,
      @Nullable Expr condition,
      Range range)
      implements Expr {}

  /** {@code -operand}. */
  record Negate(Expr operand, Range range) implements Expr {}

  /** {@code !operand}. */
  record Not(Expr operand, Range range) implements Expr {}

  /** Operations applied from left to right. */
  record Chain(Expr first, List<Operation> operations, Range range) implements Expr {}

  /** One link of a chain. */
  record Operation(Operator operator, Expr operand) {}

  /** {@code condition ? then : otherwise}, and a template's {@code if}. */
  record Conditional(Expr condition, Expr then, Expr otherwise, Range range) implements Expr {}

  /** Parts joined into a string. */
  record Template(List<Expr> parts, Range range) implements Expr {}

  /** A template's {@code for}. */
  record Repeat(Loop loop, Expr body, Range range) implements Expr {}
}
