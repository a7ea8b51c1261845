package dev.steppe.jobspec.validate;

import com.google.re2j.PatternSyntaxException;
import dev.steppe.jobspec.job.Affinity;
import dev.steppe.jobspec.job.Constraint;
import dev.steppe.jobspec.job.Device;
import dev.steppe.jobspec.job.Limits;
import dev.steppe.jobspec.job.Spread;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.schema.Paths;
import dev.steppe.jobspec.text.Regexes;
import dev.steppe.jobspec.version.VersionRange;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Rules about constraints, affinities and spreads. */
final class PlacementRules {
  private static final List<String> ONLY_IN_CONSTRAINTS =
      List.of("is_set", "is_not_set", Constraint.DISTINCT_HOSTS, Constraint.DISTINCT_PROPERTY);
  private static final List<String> NODE_FIELDS =
      List.of(
          "${node.unique.id}",
          "${node.unique.name}",
          "${node.datacenter}",
          "${node.class}",
          "${node.pool}",
          "${node.region}");

  private PlacementRules() {}

  static void constraint(Constraint constraint, BlockContext at) {
    String operator = constraint.operator();
    String value = constraint.value();
    if (!operator.equals(Constraint.DISTINCT_HOSTS)) {
      attribute(constraint.attribute(), at);
    }
    at.errorIf(
        operator.startsWith("distinct_") && at.within(Task.class).isPresent(),
        "operator",
        "is only for a job or a group");
    switch (operator) {
      case Constraint.DISTINCT_HOSTS ->
          at.errorIf(
              !Set.of("", "true", "false").contains(value), "value", "must be true or false");
      case Constraint.DISTINCT_PROPERTY ->
          at.errorIf(
              !value.matches("(0*[1-9]\\d{0,8})?"),
              "value",
              "must be how many allocations may share a value: 1 or more");
      case "is_set", "is_not_set" ->
          at.errorIf(!value.isEmpty(), "value", "must be left out with " + operator);
      default -> comparison(operator, value, ONLY_IN_CONSTRAINTS, at);
    }
  }

  static void affinity(Affinity affinity, BlockContext at) {
    onlyWhereNodesAreChosen(at);
    attribute(affinity.attribute(), at);
    comparison(affinity.operator(), affinity.value(), List.of(), at);
    at.errorIf(affinity.weight() == 0, "weight", "cannot be 0");
  }

  static void spread(Spread spread, BlockContext at) {
    onlyWhereNodesAreChosen(at);
    long total = spread.targets().stream().mapToLong(Spread.Target::percent).sum();
    at.blockErrorIf(total > 100, "has targets that add up to " + total + " percent");
  }

  private static void onlyWhereNodesAreChosen(BlockContext at) {
    at.blockErrorIf(
        at.job().type().runsOnEveryNode() && !at.isDirectlyIn(Device.class),
        "is only for service and batch jobs");
  }

  private static void attribute(String attribute, BlockContext at) {
    if (attribute.isEmpty()) {
      at.report("Missing argument", "attribute", "is required");
    } else if (attribute.startsWith("$")) {
      boolean known =
          NODE_FIELDS.contains(attribute)
              || (attribute.endsWith("}")
                  && Stream.of("${attr.", "${meta.", "${device.").anyMatch(attribute::startsWith));
      at.errorIf(
          !known,
          "attribute",
          "must be ${attr.NAME}, ${meta.NAME} or one of " + String.join(", ", NODE_FIELDS));
    }
  }

  private static void comparison(
      String operator, String value, List<String> otherOperators, BlockContext at) {
    if (!Constraint.COMPARISONS.contains(operator)) {
      List<String> known =
          Stream.concat(Constraint.COMPARISONS.stream(), otherOperators.stream()).toList();
      at.error(
          "operator",
          "must be one of " + String.join(", ", known) + "; not " + Paths.quote(operator));
    } else if (value.isEmpty()) {
      at.report("Missing argument", "value", "is required with " + operator);
    } else if (value.length() > Limits.PATTERN_LENGTH
        && Set.of("regexp", "version", "semver").contains(operator)) {
      at.error("value", "may have at most " + Limits.PATTERN_LENGTH + " characters");
    } else if (operator.equals("regexp")) {
      regularExpression(value, at);
    } else if (operator.equals("version") || operator.equals("semver")) {
      at.errorIf(
          !value.startsWith("${") && VersionRange.parse(value, operator.equals("semver")).isEmpty(),
          "value",
          "must be a range of versions, such as \">= 1.2, < 2\"");
    }
  }

  private static void regularExpression(String expression, BlockContext at) {
    try {
      var _ = Regexes.compile(expression);
    } catch (PatternSyntaxException e) {
      at.error("value", "is not a regular expression that Steppe can use: " + e.getDescription());
    }
  }
}
