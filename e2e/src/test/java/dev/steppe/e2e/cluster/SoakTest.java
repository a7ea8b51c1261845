package dev.steppe.e2e.cluster;

import dev.steppe.e2e.harness.SecondLane;
import dev.steppe.e2e.soak.Soak;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The short form of the soak, with every kind of operation. {@code scripts/soak} lengthens it. */
@SecondLane
class SoakTest {
  @ParameterizedTest(name = "loop in the agent: {0}")
  @ValueSource(booleans = {true, false})
  void harmlessOperationsNeverFlapAServiceNorLoseAnOutsideTag(boolean loopInAgent) {
    try (var soak = new Soak(Long.getLong("soak.seed", 1), loopInAgent)) {
      System.out.println(soak.run(Integer.getInteger("soak.operations", 24)));
    }
  }
}
