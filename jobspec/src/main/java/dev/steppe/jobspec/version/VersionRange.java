package dev.steppe.jobspec.version;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The right side of a {@code version} or {@code semver} constraint: {@code >= 1.2, < 2}. */
public final class VersionRange {

  private static final List<String> OPERATORS = List.of(">=", "<=", "!=", "~>", ">", "<", "=", "");

  private record Bound(String operator, Version version) {}

  private final List<Bound> bounds;
  private final boolean semver;

  private VersionRange(List<Bound> bounds, boolean semver) {
    this.bounds = bounds;
    this.semver = semver;
  }

  /** Empty if the text is not a range. {@code semver} has no {@code ~>}. */
  public static Optional<VersionRange> parse(String text, boolean semver) {
    List<Bound> bounds = new ArrayList<>();
    for (String part : text.split(",", -1)) {
      String bound = part.strip();
      String operator = OPERATORS.stream().filter(bound::startsWith).findFirst().orElseThrow();
      Optional<Version> version = Version.parse(bound.substring(operator.length()).strip(), semver);
      if (version.isEmpty() || (semver && operator.equals("~>"))) {
        return Optional.empty();
      }
      bounds.add(new Bound(operator, version.get()));
    }
    return Optional.of(new VersionRange(bounds, semver));
  }

  public boolean contains(String text) {
    return Version.parse(text, semver)
        .map(version -> bounds.stream().allMatch(bound -> admits(bound, version)))
        .orElse(false);
  }

  private boolean admits(Bound bound, Version version) {
    Version limit = bound.version();
    int order = version.compare(limit);
    boolean comparable = semver || isComparable(version, limit);
    return switch (bound.operator()) {
      case ">" -> comparable && order > 0;
      case ">=" -> comparable && order >= 0;
      case "<" -> comparable && order < 0;
      case "<=" -> comparable && order <= 0;
      case "~>" ->
          comparable
              && order >= 0
              && version.isPreRelease() == limit.isPreRelease()
              && version.compareNumbers(limit, limit.numbers().size() - 1) == 0;
      case "!=" -> order != 0;
      default -> order == 0;
    };
  }

  /** Under {@code version}, a pre-release only meets a bound on a pre-release of its own number. */
  private static boolean isComparable(Version version, Version limit) {
    int length = Math.max(version.numbers().size(), limit.numbers().size());
    return !version.isPreRelease()
        || (limit.isPreRelease() && version.compareNumbers(limit, length) == 0);
  }
}
