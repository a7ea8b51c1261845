package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class VersionTagsTest {
  private final TestJob app = new TestJob();

  @Test
  void taggingIsNoChangeOfTheJob() {
    app.deploy(app.file());
    JsonNode before = app.read("");
    JsonNode evaluations = app.read("/evaluations");

    JsonNode tag = tag("good", Map.of("Description", "It works")).json();

    JsonNode after = app.read("");
    assertThat(after.path("VersionTag")).isEqualTo(tag);
    assertThat(tag.path("Description").asString()).isEqualTo("It works");
    assertThat(after.path("JobModifyIndex")).isEqualTo(before.path("JobModifyIndex"));
    assertThat(app.read("/evaluations")).isEqualTo(evaluations);
    assertThat(tag("good", Map.of("Description", "It works")).json()).isEqualTo(tag);
    assertThat(Api.put("/v1/jobs", Map.of("Job", after)).json().path("NoChanges").asBoolean())
        .isTrue();
    assertThat(Api.each(Api.get("/v1/steppe/audit?subject=" + app.id).json(), "Action"))
        .containsOnlyOnce("job.tag");
  }

  @Test
  void aTagStaysWithItsVersionAndARevertDoesNotCopyIt() {
    app.deploy(app.file());
    tag("first", Map.of("Version", 0)).json();
    app.deploy(app.release("r2"));
    Api.put(app.path + "/revert", Map.of("JobVersion", 0)).json();

    assertThat(tags("")).containsExactly("", "", "first");
    assertThat(tags("?tag=first")).containsExactly("first");
    assertThat(Api.each(app.read("/versions?diff_tag=first").path("Diffs"), "Type"))
        .containsExactly("None", "Edited", "None");

    tag("renamed", Map.of("Version", 0)).json();
    assertThat(tags("")).containsExactly("", "", "renamed");
    assertThat(Api.delete(app.path + "/versions/renamed/tag").status()).isEqualTo(200);
    assertThat(tags("")).containsOnly("");
  }

  @Test
  void whatCannotBeTaggedIsRefused() {
    tag("any", Map.of()).isRefused(404, "job not found");
    app.deploy(app.file());
    tag("first", Map.of()).json();
    app.run(app.release("r2")).json();

    tag("first", Map.of()).isRefused(409, "already exists on a different version");
    tag("later", Map.of("Version", 7)).isRefused(400, "no such version");
    tag("12", Map.of()).isRefused(400, "cannot be a number");
    tag("long", Map.of("Description", "x".repeat(257))).isRefused(400, "at most 256");
    Api.delete(app.path + "/versions/other/tag").isRefused(400, "tag \"other\" not found");
    Api.get(app.path + "/versions?diff_tag=other").isRefused(400, "tag \"other\" not found");
  }

  private Api.Reply tag(String name, Map<String, Object> body) {
    return Api.put(app.path + "/versions/" + name + "/tag", body);
  }

  private List<String> tags(String query) {
    return app.read("/versions" + query)
        .path("Versions")
        .valueStream()
        .map(it -> it.at("/VersionTag/Name").asString(""))
        .toList();
  }
}
