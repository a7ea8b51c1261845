package dev.steppe.benchmarks.load;

/** The server answered wrongly, or not in time. */
final class LoadFailure extends RuntimeException {
  LoadFailure(String message) {
    super(message);
  }

  static void unless(boolean expected, String problem) {
    if (!expected) {
      throw new LoadFailure(problem);
    }
  }
}
