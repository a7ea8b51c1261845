package dev.steppe.core.placement;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.steppe.core.cluster.Node;
import dev.steppe.jobspec.text.Regexes;
import dev.steppe.jobspec.version.VersionRange;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The comparison in a constraint or an affinity. */
final class ConstraintMatcher {

  private static final Pattern NUMBER =
      Pattern.compile("[+-]?([0-9]{1,64}\\.?[0-9]{0,64}|\\.[0-9]{1,64})([eE][+-]?[0-9]{1,3})?");

  private final Operand left;
  private final String operator;
  private final Operand right;

  // A pattern or a range is compiled once, and not for each node.
  private final Map<String, Predicate<String>> tests = new HashMap<>();

  ConstraintMatcher(String left, String operator, String right) {
    this.left = new Operand(left);
    this.operator = operator;
    this.right = new Operand(right);
  }

  boolean holdsOn(Node node) {
    return holds(left.on(node), right.on(node));
  }

  /** Compares the values that the two sides have somewhere; null stands for one that is not set. */
  boolean holds(@Nullable String actual, @Nullable String expected) {
    return switch (operator) {
      case "is_set" -> actual != null;
      case "is_not_set" -> actual == null;
      case "!=", "not" -> !Objects.equals(actual, expected);
      case "=", "==", "is" -> actual != null && actual.equals(expected);
      default -> compare(actual, expected);
    };
  }

  Obstacle brokenBy(Node node) {
    String values =
        Stream.of(left, right)
            .filter(side -> !side.isLiteral())
            .map(side -> side.describeOn(node))
            .collect(Collectors.joining(", "));
    return Obstacle.filtered(
        (left.text() + " " + operator + " " + right.text()).strip(),
        values.isEmpty() ? "false on every node" : values);
  }

  private boolean compare(@Nullable String actual, @Nullable String expected) {
    return actual != null
        && expected != null
        && tests.computeIfAbsent(expected, this::testAgainst).test(actual);
  }

  private Predicate<String> testAgainst(String expected) {
    return switch (operator) {
      case "<" -> actual -> order(actual, expected) < 0;
      case "<=" -> actual -> order(actual, expected) <= 0;
      case ">" -> actual -> order(actual, expected) > 0;
      case ">=" -> actual -> order(actual, expected) >= 0;
      case "regexp" -> regexp(expected);
      case "version", "semver" ->
          VersionRange.parse(expected, operator.equals("semver"))
              .<Predicate<String>>map(range -> range::contains)
              .orElse(_ -> false);
      case "set_contains", "set_contains_all" ->
          actual -> members(actual).containsAll(members(expected));
      case "set_contains_any" ->
          actual -> members(expected).stream().anyMatch(members(actual)::contains);
      default -> _ -> false;
    };
  }

  private static int order(String left, String right) {
    return NUMBER.matches(left) && NUMBER.matches(right)
        ? new BigDecimal(left).compareTo(new BigDecimal(right))
        : left.compareTo(right);
  }

  private static Predicate<String> regexp(String expression) {
    try {
      Pattern pattern = Regexes.compile(expression);
      return actual -> pattern.matcher(actual).find();
    } catch (PatternSyntaxException _) {
      // Validation refuses a bad literal; this one came from a node's own metadata.
      return _ -> false;
    }
  }

  private static Set<String> members(String commaSeparated) {
    return Arrays.stream(commaSeparated.split(",")).map(String::strip).collect(Collectors.toSet());
  }
}
