package dev.steppe.jobspec.template;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Templates that Nomad 1.11.3 rendered, or failed to. */
class NomadRenderingsTest {

  @TestFactory
  Stream<DynamicTest> rendersAsNomadDoes() {
    return Recorded.resource("nomad-renderings.json")
        .valueStream()
        .map(sample -> {
          String template = sample.path("template").asString();
          return DynamicTest.dynamicTest(
              template,
              () -> {
                if (sample.has("result")) {
                  assertThat(Recorded.outcome(template))
                      .isEqualTo(sample.path("result").asString());
                } else {
                  assertThat(Recorded.outcome(template)).startsWith("FAILED line 1, column ");
                }
              });
        });
  }
}
