package dev.steppe.e2e.command;

import static dev.steppe.e2e.harness.InProcessCli.offline;
import static dev.steppe.e2e.harness.InProcessCli.save;
import static dev.steppe.e2e.harness.InProcessCli.sleeper;
import static dev.steppe.e2e.harness.InProcessCli.steppe;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.DevMode;
import dev.steppe.e2e.harness.Waiting;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several jobs, validated, planned and applied together. */
class JobFolderTest {

  private static final String OWN = "-var-file={dir}/{name}.vars.hcl";

  @TempDir Path folder;

  private final String prefix = "set-" + UUID.randomUUID().toString().substring(0, 8) + "-";
  private final Set<String> planned = new TreeSet<>();

  private String jobs() {
    return folder.resolve("jobs").toString();
  }

  private String saved() {
    return folder.resolve("all.plan").toString();
  }

  private String job(String name, String release, UnaryOperator<String> edit) {
    planned.add(prefix + name);
    return save(
        folder,
        "jobs/" + name + ".nomad.hcl",
        edit.apply(sleeper(prefix + name, release, "").replace("count = 2", "count = 1")));
  }

  private String job(String name, String release) {
    return job(name, release, text -> text);
  }

  private String version(String name) {
    return DevMode.shared().get("/v1/job/" + prefix + name).path("Version").asString();
  }

  @AfterEach
  void purge() {
    planned.forEach(job -> steppe("job", "stop", "-purge", "-detach", job));
  }

  @Test
  void savedPlansAreAppliedOnceAndNotAtAllIfOneIsStale() {
    String a = job("a", "1");
    job("b", "1");
    assertThat(steppe("job", "plan", "-out", saved(), jobs()).exits(1))
        .contains("2 jobs: 2 to change");
    for (String format : List.of("text", "markdown", "json")) {
      assertThat(offline("job", "show", "-format", format, saved()).succeeds())
          .contains(prefix + "b", "1 created")
          .doesNotContain("hunter");
    }
    assertThat(steppe("job", "apply", saved()).succeeds()).contains("Done: 2 applied.");
    assertThat(steppe("job", "apply", saved()).succeeds()).contains("Done: 2 already applied.");
    assertThat(steppe("job", "plan", jobs()).exits(0)).contains("0 to change, 2 unchanged");
    assertThat(steppe("job", "drift", a).exits(0)).contains("No drift in 1 job.");

    steppe("job", "scale", "-detach", prefix + "b", "0").succeeds();
    assertThat(steppe("job", "apply", saved()).exits(1)).contains("1 refused, 1 not tried");

    job("a", "2");
    steppe("job", "plan", "-out", saved(), jobs()).exits(1);
    steppe("job", "stop", "-detach", prefix + "b").succeeds();
    assertThat(steppe("job", "apply", folder.toString()).exits(1))
        .contains("Nothing was applied", "The job changed after it was planned")
        .containsPattern("not tried +" + prefix + "a");
    assertThat(version("a")).isEqualTo("0");
  }

  @Test
  void aFailureStopsTheRestAndNeverPassesForSuccess() {
    job("a", "1");
    String broken = job("b", "1", text -> text.replace("100ms", "4m"));
    job("c", "1");
    String alone = folder.resolve("b.saved").toString();
    steppe("job", "plan", "-out", alone, broken).exits(1);
    steppe("job", "plan", "-out", saved(), jobs()).exits(1);

    var applying =
        CompletableFuture.supplyAsync(() -> steppe("job", "apply", "-format=markdown", saved()));
    Waiting.eventually()
        .until(() ->
            applying.isDone()
                || DevMode.shared().api().jobs().latestDeployment(prefix + "b").find().isPresent());
    steppe(
        "deployment",
        "fail",
        "-detach",
        DevMode.shared().api().jobs().latestDeployment(prefix + "b").get().id());

    applying.join().exits(3);
    assertThat(applying.join().out())
        .startsWith("### Stopped part way: 1 applied, 1 failed, 1 not tried.")
        .containsPattern("failed +" + prefix + "b");
    assertThat(DevMode.shared().api().jobs().info(prefix + "c").find()).isEmpty();
    assertThat(steppe("job", "apply", saved()).exits(1))
        .contains("1 already applied, 1 failed, 1 not tried");
    assertThat(steppe("job", "apply", "-detach", alone).exits(1)).contains("is not live");
    assertThat(version("b")).isEqualTo("0");
  }

  @Test
  void jobsThatFitOnlyAloneAreFoundOut() {
    String lines =
        "constraint {\nattribute = \"${node.unique.name}\"\nvalue = \"node-1\"\n}\nnetwork {\nport \"p\" { static = %d }\n}"
            .formatted(TestServices.freePort());
    job("a", "1", text -> text.replace("count = 1", lines));
    String second = job("b", "1", text -> text.replace("count = 1", lines));
    steppe("job", "plan", second).exits(1);

    assertThat(steppe("job", "plan", "-out", saved(), jobs()).exits(2))
        .contains(prefix + "b\" fits alone, but not after");
    assertThat(steppe("job", "apply", saved()).exits(1)).contains("Nothing was applied", "no room");

    // A job that runs is not counted twice.
    steppe("job", "run", job("a", "1", text -> text.replace("count = 1", lines))).succeeds();
    job("a", "2", text -> text.replace("count = 1", lines));
    job("b", "1");
    steppe("job", "plan", jobs()).exits(1);
  }

  @Test
  void variablesAreSharedOrAJobsOwnAndASlipIsRefused() throws IOException {
    job("a", "${var.release}", text -> "variable \"release\" {}\n" + text);
    job("b", "1");
    planned.clear();
    assertThat(offline("job", "validate", "-var=release=1", jobs()).succeeds())
        .contains("2 valid jobs.");
    assertThat(offline("job", "validate", "-var=release=1", "-var=relase=2", jobs()).exits(1))
        .contains("\"relase\", but no job declares it");

    Files.writeString(
        folder.resolve("jobs/a.vars.hcl"), "\uFEFFrelease = \"1\"\r\n", StandardCharsets.UTF_16LE);
    offline("job", "validate", OWN, jobs()).succeeds();
    offline("job", "validate", OWN, jobs() + "/a.nomad.hcl").succeeds();
    assertThat(offline("job", "validate", OWN, "-var-file=typo/{name}.hcl", jobs()).exits(1))
        .contains("names a file for none of the jobs");

    save(folder, "jobs/b.vars.hcl", "pasword = \"hunter2\"\n");
    assertThat(offline("job", "validate", "-format=markdown", OWN, jobs()).exits(1))
        .contains(
            "1 invalid file, 1 valid job.",
            "b.vars.hcl:1:1: Undefined variable",
            "namespace `default`")
        .doesNotContain("hunter");
    assertThat(steppe("job", "plan", OWN, "-out", saved(), jobs()).exits(255))
        .contains("1 file could not be planned", "Nothing was saved");
    assertThat(Path.of(saved())).doesNotExist();
    assertThat(
            offline("job", "validate", Files.createDirectory(folder.resolve("none")).toString())
                .exits(1))
        .contains("There is no job file");
  }
}
