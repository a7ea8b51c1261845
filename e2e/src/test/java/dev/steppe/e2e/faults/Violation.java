package dev.steppe.e2e.faults;

import com.google.errorprone.annotations.FormatMethod;

/** A broken invariant. Not an AssertionError, which a wait would take for "not yet". */
final class Violation extends RuntimeException {
  @FormatMethod
  Violation(String what, Object... arguments) {
    super(what.formatted(arguments));
  }

  @FormatMethod
  static void unless(boolean holds, String what, Object... arguments) {
    if (!holds) {
      throw new Violation(what, arguments);
    }
  }
}
