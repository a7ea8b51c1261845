package dev.steppe.jobspec.hcl.eval;

/** Abandons an expression whose error is already reported, or is not to be. */
final class FailedException extends RuntimeException {
  FailedException() {
    super(null, null, false, false);
  }
}
