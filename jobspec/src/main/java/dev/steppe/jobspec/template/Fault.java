package dev.steppe.jobspec.template;

/** A problem whose place is not yet known. It names types, never values: they may be secret. */
final class Fault extends RuntimeException {
  private final String problem;

  Fault(String problem) {
    super(problem, null, false, false);
    this.problem = problem;
  }

  static Fault expected(String wanted, Object found) {
    return new Fault("expected %s, but got %s".formatted(wanted, GoValues.typeOf(found)));
  }

  String problem() {
    return problem;
  }
}
