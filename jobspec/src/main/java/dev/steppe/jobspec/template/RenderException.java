package dev.steppe.jobspec.template;

/** A problem whose place is not yet known. It names types, never values: they may be secret. */
final class RenderException extends RuntimeException {
  private final String problem;

  RenderException(String problem) {
    super(problem, null, false, false);
    this.problem = problem;
  }

  static RenderException expected(String wanted, Object found) {
    return new RenderException("expected %s, but got %s".formatted(wanted, GoValues.typeOf(found)));
  }

  String problem() {
    return problem;
  }
}
