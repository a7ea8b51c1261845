package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ScalingPoliciesTest {
  private final TestJob app = new TestJob();
  private final String list = "/v1/scaling/policies?job=" + app.id;

  private String file(int max) {
    return app.file("", "scaling { max = %d }".formatted(max))
        .replace("env {", "scaling \"cpu\" { max = 500 }\nenv {");
  }

  @Test
  void aPolicyKeepsItsIdThroughEditsIsOffWhileItsJobIsStoppedAndGoesWithIt() {
    app.run(file(3)).json();
    assertThat(Api.each(Api.get(list).json(), "Type"))
        .containsExactlyInAnyOrder("horizontal", "vertical_cpu");
    assertThat(Api.get(list + "&type=vertical").json().at("/0/Target/Task").asString())
        .isEqualTo("main");
    String policy =
        "/v1/scaling/policy/" + Api.get(list + "&type=horizontal").json().at("/0/ID").asString();

    app.run(file(5)).json();
    JsonNode edited = Api.get(policy).json();
    assertThat(edited.path("Max").asInt()).isEqualTo(5);
    assertThat(edited.path("Enabled").asBoolean()).isTrue();
    assertThat(edited.path("Target").propertyNames()).containsOnly("Namespace", "Job", "Group");

    Api.delete(app.path).json();
    assertThat(Api.get(policy).json().path("Enabled").asBoolean()).isFalse();
    Api.delete(app.path + "?purge=true").json();
    Api.get(policy).isRefused(404, "policy not found");
    assertThat(Api.get(list).json()).isEmpty();
  }
}
