package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.steppe.wire.job.ValidateResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class JobFileTest {
  private final TestJob app = new TestJob();

  /** Every value by its path, without those that are null or empty. */
  private static void flatten(String path, JsonNode json, Map<String, String> values) {
    if (json.isObject()) {
      json.forEachEntry((key, value) -> flatten(path + "." + key, value, values));
    } else if (json.isArray()) {
      IntStream.range(0, json.size())
          .forEach(i -> flatten(path + "[" + i + "]", json.get(i), values));
    } else if (!json.isNull() && !json.asString().isEmpty()) {
      values.put(path, json.toString());
    }
  }

  private static Map<String, String> values(JsonNode json) {
    Map<String, String> values = new TreeMap<>();
    flatten("", json, values);
    return values;
  }

  @Tag("corpus")
  @Test
  void theCorpusParsesAsItDoesInNomad() throws IOException {
    Optional<Path> corpus =
        Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent)
            .map(parent -> parent.resolve("shared/corpus"))
            .filter(Files::isDirectory)
            .findFirst();
    assumeTrue(
        corpus.isPresent() || "true".equals(System.getenv("CI")), "needs the corpus of job files");
    try (Stream<Path> all = Files.walk(corpus.orElseThrow().toRealPath())) {
      List<Path> files = all.filter(file -> file.toString().endsWith(".nomad.hcl")).toList();
      assertThat(files).hasSize(200);
      for (Path file : files) {
        JsonNode recorded =
            Api.JSON.readTree(Path.of(file.toString().replace(".nomad.hcl", ".json")));
        assertThat(values(Api.parse(Files.readString(file))))
            .as(file.toString())
            .containsExactlyInAnyOrderEntriesOf(values(recorded));
      }
    }
  }

  @Test
  void parseTakesVariablesAndFillsDefaultsOnlyIfAsked() {
    String file = "variable \"n\" { type = number }\n" + app.file("", "count = var.n");

    JsonNode job = Api.put("/v1/jobs/parse", Map.of("JobHCL", file, "Variables", "n = 7")).json();

    assertThat(job.at("/TaskGroups/0/Count").asInt()).isEqualTo(7);
    assertThat(job.hasNonNull("Priority")).isFalse();
    assertThat(Api.parse(app.file()).path("Priority").asInt()).isEqualTo(50);
  }

  @Test
  void parseRefusesToReadTheServersFiles() {
    Api.put("/v1/jobs/parse", Map.of("JobHCL", app.file("meta { a = file(\"pom.xml\") }", "")))
        .isRefused(400, "input.hcl:3:", "file");
  }

  @Test
  void parseShowsTheLineOfAnErrorAndTheNearestField() {
    Api.put("/v1/jobs/parse", Map.of("JobHCL", app.file("", "cuont = 2")))
        .isRefused(400, "input.hcl:5:5", "cuont = 2", "\"count\"");
  }

  @Test
  void aValidJobHasNoErrors() {
    var answer =
        Api.put("/v1/validate/job", TestJob.request(app.file())).as(ValidateResponse.class);

    assertThat(answer).isEqualTo(new ValidateResponse("", List.of(), "", true));
  }

  @Test
  void validateAnswers200EvenForANamespaceThatDoesNotExist() {
    var answer =
        Api.put("/v1/validate/job?namespace=team", TestJob.request(app.file()))
            .as(ValidateResponse.class);

    assertThat(answer.error()).contains("Namespace \"team\"");
  }

  @Test
  void aMisspeltDriverKeyIsRefusedBeforeItReachesANode() {
    isRefusedEverywhere(
        job -> job.withObject("/TaskGroups/0/Tasks/0/Config").put("comand", "x"), "comand");
  }

  @Test
  void dockerConfigOfTheWrongShapeIsRefusedByName() {
    isRefusedEverywhere(
        job ->
            job.withObject("/TaskGroups/0/Tasks/0")
                .put("Driver", "docker")
                .putObject("Config")
                .put("image", "web:1")
                .put("args", "one"),
        "args");
  }

  @Test
  void whatCannotRunYetIsRefusedByName() {
    isRefusedEverywhere(job -> job.put("Region", "eu"), "region");
    isRefusedEverywhere(job -> job.put("Namespace", "team"), "Namespace \"team\" does not exist");
  }

  private void isRefusedEverywhere(Consumer<ObjectNode> edit, String name) {
    ObjectNode job = Api.parse(app.file());
    edit.accept(job);
    var request = Map.of("Job", job);

    var validated = Api.put("/v1/validate/job", request).as(ValidateResponse.class);
    assertThat(validated.error()).contains(name);
    assertThat(validated.validationErrors()).anyMatch(error -> error.contains(name));
    Api.put(app.path + "/plan", request).isRefused(400, name);
    Api.put("/v1/jobs", request).isRefused(400, name);
    Api.get(app.path).isRefused(404, "job not found");
  }
}
