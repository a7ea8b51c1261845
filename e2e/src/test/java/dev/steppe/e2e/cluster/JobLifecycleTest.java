package dev.steppe.e2e.cluster;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.Cli;
import dev.steppe.e2e.harness.ConsulWatcher;
import dev.steppe.e2e.harness.ConsulWatcher.Instance;
import dev.steppe.e2e.harness.DevMode;
import dev.steppe.e2e.harness.Http;
import dev.steppe.e2e.harness.WebJob;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JobLifecycleTest {
  private final DevMode cluster = DevMode.shared();

  @ParameterizedTest
  @EnumSource
  void aServiceIsPlannedRunRolledAndStopped(Cli cli) {
    String job = "web-by-" + cli.name().toLowerCase(Locale.ROOT);
    String first = cluster.jobFile(WebJob.text(job, 1));
    assertThat(cli.run(cluster, "job", "plan", first).exits(1)).contains(job, "2 create");

    cli.run(cluster, "job", "run", first).succeeds();

    try (var consul = new ConsulWatcher(cluster.consul(), job)) {
      List<Instance> old = consul.now().passing();
      assertThat(answers(old)).containsExactly("release 1", "release 1");
      String allocation = cluster.allocations(job, "running").getFirst().id();
      assertThat(cli.run(cluster, "job", "status", job).succeeds())
          .contains("running", "successful", allocation.substring(0, 8));
      assertThat(cli.run(cluster, "alloc", "logs", allocation).succeeds()).contains("release 1");

      String second = cluster.jobFile(WebJob.text(job, 2));
      assertThat(cli.run(cluster, "job", "plan", second).exits(1)).contains("RELEASE");
      cli.run(cluster, "job", "run", second).succeeds();

      assertThat(answers(consul.awaitPassing(2))).containsExactly("release 2", "release 2");
      assertThat(consul.history()).allSatisfy(state -> assertThat(state.passing()).isNotEmpty());
      assertThat(consul.history())
          .as("one old and one new instance served together on the way")
          .anyMatch(state ->
              state.passing().size() == 2
                  && state.passing().stream().filter(old::contains).count() == 1);

      cli.run(cluster, "job", "stop", job).succeeds();

      consul.awaitPassing(0);
      eventually().until(() -> cluster.allocations(job, "complete").size() == 4);
    }
  }

  @Test
  void aSyntaxErrorGivesTheFileLineColumnAndTheLineItself() {
    String file = cluster.jobFile("job \"broken\" {\n  priority = = 5\n}\n");

    assertThat(cluster.steppe("job", "run", file).exits(1))
        .contains(file + ":2:14", "priority = = 5");
  }

  @Test
  void anUnknownFieldIsNamedWithTheNearestKnownOne() {
    String file = cluster.jobFile(WebJob.text("typo", 1).replace("count =", "cuont ="));

    assertThat(cluster.steppe("job", "run", file).exits(1)).contains("\"cuont\"", "\"count\"");
  }

  private static List<String> answers(List<Instance> instances) {
    return instances.stream().map(instance -> Http.get(instance.address()).body().strip()).toList();
  }
}
