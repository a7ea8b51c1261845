package dev.steppe.e2e.cluster;

import static dev.steppe.e2e.harness.InProcessCli.save;
import static dev.steppe.e2e.harness.InProcessCli.sleeper;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.Cli;
import dev.steppe.e2e.harness.DevMode;
import dev.steppe.e2e.harness.InProcessCli;
import dev.steppe.e2e.harness.Program;
import dev.steppe.e2e.harness.SecondLane;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs the guide's commands as it prints them, in a shell. */
@SecondLane
class CiGuideTest {

  private static final Pattern SECRET = Pattern.compile("Secret ID += (\\S+)");

  @TempDir Path repository;

  private final Map<String, String> environment = new HashMap<>();
  private final Map<String, String> secrets = new HashMap<>();

  @Test
  void aPullRequestIsPlannedWithATokenThatCannotDeployAndAMergeIsApplied() throws IOException {
    try (DevMode cluster = DevMode.start("-acl", "-nodes=1")) {
      workflow()
          .path("env")
          .properties()
          .forEach(each -> environment.put(each.getKey(), each.getValue().asString()));
      environment.put("NOMAD_ADDR", cluster.address().toString());
      environment.put("GITHUB_STEP_SUMMARY", repository.resolve("summary.md").toString());
      String management =
          secretsIn(InProcessCli.steppe(cluster, "acl", "bootstrap").succeeds()).getFirst();
      List<String> tokens = secretsIn(shell(block("sh"), management).succeeds());
      secrets.put("${{ secrets.PLAN_TOKEN }}", tokens.get(0));
      secrets.put("${{ secrets.DEPLOY_TOKEN }}", tokens.get(1));
      save(repository, "jobs/api.nomad.hcl", sleeper("api", "1", ""));
      save(
          repository,
          "jobs/web.nomad.hcl",
          "variable \"release\" {}\n" + sleeper("web", "${var.release}", ""));
      save(repository, "jobs/web.vars.hcl", "release = \"7\"\n");

      assertThat(run("plan", 0))
          .startsWith("### 2 jobs: 2 to change")
          .contains("Cluster `%s`, namespace `shop`.".formatted(cluster.address()))
          .doesNotContain("hunter");
      String saved = repository.resolve("jobs.plan").toString();
      assertThat(
              InProcessCli.steppe(cluster, "job", "apply", "-token=" + tokens.get(0), saved)
                  .exits(1))
          .contains("Nothing was applied", "needs submit-job");
      assertThat(run("drift", 1)).contains("2 missing from the cluster", "namespace `shop`");

      assertThat(run("apply", 0)).startsWith("### Done: 2 applied.").contains("namespace `shop`");
      cluster.signIn(management);
      assertThat(
              cluster
                  .get("/v1/job/web?namespace=shop")
                  .at("/TaskGroups/0/Tasks/0/Env/RELEASE")
                  .asString())
          .isEqualTo("7");
      assertThat(run("drift", 0)).startsWith("### No drift in 2 jobs.");
    }
  }

  /** Runs the steps of one of the workflow's jobs that need no forge, and gives its summary. */
  private String run(String job, int exitCode) throws IOException {
    Path summary = Files.writeString(repository.resolve("summary.md"), "");
    for (JsonNode step : workflow().path("jobs").path(job).path("steps")) {
      String command = step.path("run").asString("");
      if (!command.isEmpty() && !command.startsWith("gh ")) {
        shell(command, secrets.getOrDefault(step.at("/env/NOMAD_TOKEN").asString(""), ""))
            .exits(exitCode);
      }
    }
    return Files.readString(summary);
  }

  private Program.Result shell(String script, String token) {
    var variables = new HashMap<>(environment);
    variables.put("NOMAD_TOKEN", token);
    String start = "cd \"$0\"; program=(\"$@\"); steppe() { \"${program[@]}\" \"$@\"; }\n";
    List<String> command =
        new ArrayList<>(List.of("bash", "-e", "-c", start + script, repository.toString()));
    command.addAll(Cli.STEPPE.command());
    return Program.start(command, variables).result();
  }

  private static JsonNode workflow() throws IOException {
    return JsonMapper.shared().valueToTree(new Yaml().load(block("yaml")));
  }

  private static String block(String language) throws IOException {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(Files.readString(Path.of("../docs/guides/ci.md")))
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }

  private static List<String> secretsIn(String output) {
    return SECRET.matcher(output).results().map(found -> found.group(1)).toList();
  }
}
