package dev.steppe.e2e.command;

import static dev.steppe.e2e.harness.InProcessCli.*;
import static org.assertj.core.api.Assertions.*;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class PlanAndApplyTest {
  @TempDir Path folder;

  private final String job = "plan-" + UUID.randomUUID().toString().substring(0, 8);

  @AfterEach
  void purge() {
    steppe("job", "stop", "-purge", "-detach", job);
  }

  private String file(String release, String groupLines) {
    return save(folder, job + ".nomad.hcl", sleeper(job, release, groupLines));
  }

  // An in-place change is a change.
  @Test
  void theExitCodeTellsNothingFromChangeFromShortfall() {
    assertThat(steppe("job", "plan", file("1", "")).exits(1)).contains("is new", "2 created");
    steppe("job", "run", file("1", "")).succeeds();

    assertThat(steppe("job", "plan", file("1", "")).exits(0)).contains("no changes");
    assertThat(steppe("job", "plan", file("1", "shutdown_delay = \"1s\"")).exits(1))
        .contains("0s => 1s", "(in place)");
    assertThat(steppe("job", "plan", file("2", "")).exits(1))
        .contains(
            "env[\"RELEASE\"]", "(forces replacement)", "2 replaced", "Stays up: at least 1 of 2");
    assertThat(steppe("job", "plan", file("2", "ephemeral_disk { size = 999999999 }")).exits(2))
        .contains("would not roll out", "node node-1: disk");
    assertThat(steppe("job", "plan", "-check-index", "0", file("2", "")).exits(255))
        .contains("job already exists");
  }

  @Test
  void aGroupThatComesOrGoesIsShownAndAPromotionIsExplainedOnce() {
    String canary = "update { canary = 1 }";
    steppe("job", "run", "-detach", file("1", canary)).succeeds();

    assertThat(steppe("job", "plan", file("2", canary)).exits(1))
        .contains("wait for promotion")
        .doesNotContain("were promoted");
    String renamed =
        save(folder, job + ".nomad.hcl", sleeper(job, "1", canary).replace("\"app\"", "\"web\""));
    assertThat(steppe("job", "plan", renamed).exits(1))
        .contains("- group \"app\"", "+ group \"web\"");
    assertThat(steppe("job", "drift", folder.toString()).exits(1))
        .contains("- group \"app\"", "+ group \"web\"");
  }

  @Test
  void aJobWhoseIdEndsLikeARouteIsStillThatJob() {
    String id = job + "/summary";
    steppe(
            "job",
            "run",
            "-detach",
            save(folder, "odd.hcl", sleeper(id, "1", "").replace("count = 2", "count = 0")))
        .succeeds();

    assertThat(steppe("job", "inspect", "-hcl", id).succeeds()).contains(id);
    steppe("job", "stop", "-purge", id).succeeds();
  }

  @Test
  void noFormatShowsASecretOrLetsUsersTextEscape() {
    steppe("job", "run", file("1", "")).succeeds();
    String edited = file("```\\u001b[2J", "");

    for (String format : List.of("text", "markdown", "json")) {
      assertThat(steppe("job", "plan", "-verbose", "-format", format, edited).exits(1))
          .contains("DB_PASSWORD")
          .doesNotContain("hunter", "\033");
    }
    assertThat(steppe("job", "plan", "-format=markdown", edited).out()).contains("\n````diff\n");
    JsonNode plan = JsonMapper.shared().readTree(steppe("job", "plan", "-json", edited).out());
    assertThat(plan.at("/Before/TaskGroups/0/Tasks/0/Env/RELEASE").asString()).isEqualTo("1");
    assertThat(plan.at("/Annotations/DesiredTGUpdates/app/DestructiveUpdate").asInt()).isEqualTo(2);
  }

  @Test
  void aSavedPlanIsAppliedOnceAndOnlyAsItWasReviewed() throws IOException {
    steppe("job", "run", file("1", "")).succeeds();
    Path saved = Path.of(save(folder, "next.plan", "an older file that all may read"));
    steppe("job", "plan", "-out", saved.toString(), file("2", "")).exits(1);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(saved)))
        .isEqualTo("rw-------");
    String text = Files.readString(saved);

    assertThat(
            steppe("job", "apply", save(folder, "edited.plan", text.replace("hunter", "other")))
                .exits(1))
        .contains("nothing was applied");
    assertThat(
            steppe("job", "apply", save(folder, "bare.plan", text.replace("PlanDigest", "Gone")))
                .exits(1))
        .contains("not a whole saved plan");
    assertThat(
            steppe(
                    "job",
                    "apply",
                    save(folder, "mailed.plan", "\uFEFF" + text.replace("\n", "\r\n")))
                .succeeds())
        .contains("version 1", "successful");
    assertThat(steppe("job", "apply", saved.toString()).exits(0)).contains("already is as planned");
    steppe("job", "revert", "-detach", job, "0").succeeds();
    assertThat(steppe("job", "apply", saved.toString()).exits(1)).contains("no longer holds");
  }

  @Test
  void driftFindsWhatChangedWhatIsMissingAndWhatIsNotInTheFolder() {
    steppe("job", "run", file("1", "")).succeeds();
    steppe("job", "scale", job, "1").succeeds();
    save(folder, "team/other.hcl", sleeper(job + "-other", "1", ""));
    save(folder, "team/production.vars.hcl", "image = \"web:1\"\n");

    assertThat(steppe("job", "drift", folder.toString()).exits(1))
        .containsPattern("changed +" + job)
        .contains("count: 1 => 2")
        .containsPattern("missing +" + job + "-other");
    assertThat(
            drift("-preserve-counts", folder.toString())
                .path("Unchanged")
                .findValuesAsString("JobID"))
        .containsExactly(job);
    assertThat(
            drift(folder.resolve("team").toString())
                .path("NotInFolder")
                .findValuesAsString("JobID"))
        .contains(job);

    save(folder, "broken.nomad", "job {");
    assertThat(steppe("job", "drift", folder.toString()).exits(255)).contains("broken.nomad:1:");
  }

  @Test
  void anOperationIsPlannedAndNotDone() {
    steppe("job", "run", file("1", "")).succeeds();
    steppe("job", "run", file("2", "")).succeeds();

    assertThat(steppe("job", "scale", "-plan", job, "3").exits(1)).contains("count: 2 => 3");
    assertThat(steppe("job", "scale", "-plan", job, "2").exits(0)).contains("no changes");
    assertThat(steppe("job", "scale", "-plan", "-check-index=1", job, "3").exits(255))
        .contains("not 1");
    assertThat(steppe("job", "revert", "-plan", job, "0").exits(1))
        .contains("2 => 1", "2 replaced")
        .doesNotContain("hunter");
    assertThat(steppe("job", "redeploy", "-plan", "-format=markdown", job).exits(1))
        .contains("### Job", "2 replaced");
    assertThat(steppe("job", "stop", "-plan", job).exits(1)).contains("2 stopped");
    assertThat(steppe("job", "stop", "-plan", "-propose=why", job).exits(255)).contains("not both");
    assertThat(steppe("job", "stop", "-json", job).exits(1)).contains("are for -plan");
    assertThat(steppe("job", "plan", file("2", "")).exits(0)).contains("no changes");

    steppe("job", "stop", "-detach", job).succeeds();
    assertThat(steppe("job", "stop", "-plan", "-purge", job).exits(1)).contains("will be purged");
  }

  @Test
  void aFileThatLeavesTheCountOpenDoesNotUndoAScale() {
    String open =
        save(
            folder,
            "open.hcl",
            sleeper(job, "1", "scaling {\nmin = 1\nmax = 5\n}").replace("count = 2", ""));
    steppe("job", "run", open).succeeds();
    steppe("job", "scale", job, "app", "3").succeeds();

    assertThat(steppe("job", "plan", open).exits(0)).contains("no changes");
  }

  private static JsonNode drift(String... arguments) {
    return JsonMapper.shared()
        .readTree(
            steppe(
                    Stream.concat(Stream.of("job", "drift", "-json"), Stream.of(arguments))
                        .toArray(String[]::new))
                .out());
  }
}
