package dev.steppe.jobspec.hcl.source;

/** A document is too large or too costly. Nothing recovers from this, not even {@code try}. */
public final class LimitExceededException extends RuntimeException {
  private final String summary;
  private final String detail;

  public LimitExceededException(String summary, String detail) {
    super(summary + "; " + detail, null, false, false);
    this.summary = summary;
    this.detail = detail;
  }

  /** The error, given the place that the work had reached. */
  public Diagnostic at(Range range) {
    return new Diagnostic(summary, detail, range);
  }
}
