package dev.steppe.e2e.faults;

import org.junit.jupiter.api.Test;

/**
 * The short form of the fault run, with each kind of fault once. {@code scripts/faults} lengthens
 * it.
 */
class FaultRunTest {
  @Test
  void nothingIsLostDoubledOrRestartedWhateverFails() {
    try (var run = new FaultRun(Long.getLong("faults.seed", 1))) {
      System.out.println(run.run(Integer.getInteger("faults.count", Fault.Kind.values().length)));
    }
  }
}
