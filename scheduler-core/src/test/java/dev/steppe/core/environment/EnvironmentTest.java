package dev.steppe.core.environment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.ServiceHealth;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TestJobs;
import dev.steppe.jobspec.read.JobReader;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class EnvironmentTest {
  private static final Node NODE =
      new Node(
          new UUID(0, 1),
          new NodeProfile(
              "n1",
              "dc1",
              "default",
              "",
              "10.0.0.5",
              null,
              Map.of("kernel.name", "linux"),
              Map.of("rack", "r7"),
              Map.of(),
              new NodeProfile.Capacity(1000, 4, 1000, 1000, 20000, 32000)),
          Node.Status.READY,
          Instant.EPOCH,
          true,
          null);
  private static final Grant GRANT =
      new Grant(
          Map.of("t", new Grant.TaskShare(100, List.of(), 300, 0)),
          0,
          List.of(
              new Grant.BoundPort("http", "10.0.0.5", 25951, 0),
              new Grant.BoundPort("my-admin", "fd00::5", 8999, 80)));
  private static final Job JOB =
      JobReader.read(
          TestJobs.text(
              "meta {; a-b = 'job'; who = 'job'; }",
              "meta {; who = 'group'; dc = '${node.datacenter}'; }",
              "meta { who = 'task' }"));
  private static final Allocation ALLOCATION =
      new Allocation(
          UUID.fromString("0a1b2c3d-0000-4000-8000-000000000000"),
          new JobKey(JOB.namespace(), JOB.id()),
          "g",
          2,
          NODE.id(),
          Instant.EPOCH,
          null,
          Intent.run(0, Intent.Role.REGULAR, GRANT),
          Report.NONE,
          ServiceHealth.NONE);

  @Test
  void aTaskGetsNomadsVariables() {
    assertThat(withEnv(Map.of()).variables())
        .containsEntry("NOMAD_ALLOC_NAME", "j.g[2]")
        .containsEntry("NOMAD_ALLOC_INDEX", "2")
        .containsEntry("NOMAD_SHORT_ALLOC_ID", "0a1b2c3d")
        .containsEntry("NOMAD_TASK_NAME", "t")
        .containsEntry("NOMAD_CPU_LIMIT", "100")
        .containsEntry("NOMAD_MEMORY_LIMIT", "300")
        .containsEntry("NOMAD_ADDR_http", "10.0.0.5:25951")
        .containsEntry("NOMAD_ADDR_my_admin", "[fd00::5]:8999")
        .containsEntry("NOMAD_PORT_my_admin", "80")
        .containsEntry("NOMAD_HOST_PORT_my_admin", "8999")
        .containsEntry("NOMAD_META_a_b", "job")
        .containsEntry("NOMAD_META_A_B", "job")
        .containsEntry("NOMAD_META_who", "task")
        .containsEntry("NOMAD_META_DC", "dc1")
        .doesNotContainKeys("NOMAD_MEMORY_MAX_LIMIT", "NOMAD_JOB_PARENT_ID");
  }

  @Test
  void aGroupSeesNothingOfItsTasks() {
    assertThat(
            Environment.ofGroup(JOB, ALLOCATION, NODE)
                .interpolate("${NOMAD_META_who} ${NOMAD_TASK_NAME}"))
        .isEqualTo("group ${NOMAD_TASK_NAME}");
  }

  @Test
  void referencesNameVariablesOrTheNodeAndUnknownOnesStay() {
    Environment environment = withEnv(Map.of("a.b", "$1\\"));

    assertThat(
            environment.interpolate(
                "${attr.kernel.name} ${meta.rack} ${node.unique.name} ${NOMAD_PORT_my-admin} ${env[\"a.b\"]}"))
        .isEqualTo("linux r7 n1 80 $1\\");
    assertThat(environment.interpolate("${meta.nope} ${X:-1} $NOMAD_DC ${"))
        .isEqualTo("${meta.nope} ${X:-1} $NOMAD_DC ${");
    assertThat(environment.interpolateSetting("$${NOMAD_DC} ${NOMAD_DC}"))
        .isEqualTo("${NOMAD_DC} dc1");
  }

  @Test
  void envOverridesWhatIsBelowItAndMayBuildOnIt() {
    var env =
        Map.of(
            "PATH",
            "${PATH}:/opt",
            "NOMAD_DC",
            "mine",
            "A",
            "${B}!",
            "B",
            "${NOMAD_PORT_http}",
            "X",
            "${Y}",
            "Y",
            "${X}");

    assertThat(withEnv(env).variables())
        .containsEntry("PATH", "/bin:/opt")
        .containsEntry("NOMAD_DC", "mine")
        .containsEntry("A", "25951!")
        .containsEntry("X", "${X}");
  }

  @Test
  void referencesCannotMultiplyWithoutBound() {
    var env = Map.of("A", "x".repeat(100_000), "B", "${A}".repeat(10_000));

    assertThat(withEnv(env).interpolate("${B}".repeat(10_000)).length())
        .isBetween(Environment.MAX_VALUE_BYTES, 500_000);
  }

  private static Environment withEnv(Map<String, String> env) {
    Task task = Copy.with(JOB.groups().getFirst().tasks().getFirst(), Task::env, env);
    return Environment.ofTask(JOB, ALLOCATION, NODE, task, Map.of("PATH", "/bin"));
  }
}
