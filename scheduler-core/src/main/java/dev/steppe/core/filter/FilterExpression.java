package dev.steppe.core.filter;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A test of data that is made of {@link FixedFields}, maps, lists, text, numbers, booleans and
 * nulls.
 */
public final class FilterExpression {
  private final Clause root;

  private FilterExpression(Clause root) {
    this.root = root;
  }

  /**
   * Reads an expression. A blank one holds for everything.
   *
   * @throws FilterException naming the place, if it is invalid or too large
   */
  public static FilterExpression parse(String text) {
    return new FilterExpression(
        text.isBlank() ? new Clause.And(List.of()) : new FilterParser(text).whole());
  }

  /**
   * Tests the data. A key that a nested map lacks is empty and equals nothing.
   *
   * @throws FilterException if any other part of a selector is missing, an operator does not fit
   *     its value, or the test takes too long
   */
  public boolean holdsFor(Map<String, ?> data) {
    return new FilterRun(data).holds(root);
  }

  /** The paths that it reads, apart from those that start at a variable of `any` or `all`. */
  public List<List<String>> selectors() {
    return selectors(root).toList();
  }

  /** Whether any part of it is {@code is nil} or {@code is not nil}. */
  public boolean testsForNil() {
    return testsForNil(root);
  }

  private static boolean testsForNil(Clause clause) {
    return switch (clause) {
      case Clause.And(var parts) -> parts.stream().anyMatch(FilterExpression::testsForNil);
      case Clause.Or(var parts) -> parts.stream().anyMatch(FilterExpression::testsForNil);
      case Clause.Not(var inner) -> testsForNil(inner);
      case Clause.Any any -> testsForNil(any.body());
      case Clause.Nil _ -> true;
      case Clause.Equal _, Clause.Contains _, Clause.Matches _, Clause.Empty _ -> false;
    };
  }

  private static Stream<List<String>> selectors(Clause clause) {
    return switch (clause) {
      case Clause.And(var parts) -> parts.stream().flatMap(FilterExpression::selectors);
      case Clause.Or(var parts) -> parts.stream().flatMap(FilterExpression::selectors);
      case Clause.Not(var inner) -> selectors(inner);
      case Clause.Equal equal -> Stream.of(equal.path());
      case Clause.Contains contains -> Stream.of(contains.path());
      case Clause.Matches matches -> Stream.of(matches.path());
      case Clause.Empty empty -> Stream.of(empty.path());
      case Clause.Nil nil -> Stream.of(nil.path());
      case Clause.Any any ->
          Stream.concat(
              Stream.of(any.path()),
              selectors(any.body()).filter(path -> !any.names().contains(path.getFirst())));
    };
  }
}
