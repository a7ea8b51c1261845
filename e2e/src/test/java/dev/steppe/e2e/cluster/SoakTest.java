package dev.steppe.e2e.cluster;

import dev.steppe.e2e.soak.Soak;
import org.junit.jupiter.api.Test;

/** The short form of the soak, with every kind of operation. {@code scripts/soak} lengthens it. */
class SoakTest {
  @Test
  void harmlessOperationsNeverFlapAServiceNorLoseAnOutsideTag() {
    try (var soak = new Soak(Long.getLong("soak.seed", 1))) {
      System.out.println(soak.run(Integer.getInteger("soak.operations", 24)));
    }
  }
}
