package dev.steppe.benchmarks.load;

/** The server answered wrongly, or not in time. */
final class LoadFailure extends RuntimeException {
  LoadFailure(String message) {
    super(message);
  }

  LoadFailure(String message, Throwable cause) {
    super(message + ": " + cause, cause);
  }

  static void unless(boolean expected, String problem) {
    if (!expected) {
      throw new LoadFailure(problem);
    }
  }
}
