package dev.steppe.jobspec.connect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.diff.JobDiff;
import dev.steppe.jobspec.job.Change;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Effect;
import dev.steppe.jobspec.job.ExposePath;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Port;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.TestJobs;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.jobspec.render.JobJson;
import dev.steppe.jobspec.validate.Admission;
import java.util.HashMap;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConnectExpansionTest {
  private static final String FILE = TestJobs.resource("/connect/shop.nomad.hcl");

  /** What Nomad 1.11.3 served once the file was registered, without its nulls. */
  private static final String FROM_NOMAD = TestJobs.resource("/connect/shop.registered.json");

  private final Job job = JobReader.read(FILE);
  private final Job expanded = ConnectExpansion.expand(job);

  @Test
  void theSameFileExpandsAlikeWithLabelsThatNoReleaseMayChange() {
    assertThat(ConnectExpansion.expand(JobReader.read(FILE))).isEqualTo(expanded);
    assertThat(ConnectExpansion.expand(expanded)).isEqualTo(expanded);
    assertThat(group("api").ports())
        .extracting(Port::label)
        .containsExactly("metrics", "connect-proxy-api", "svc_api_ck_b2fdab");
  }

  @Test
  void anExposedChecksIntervalIsOneLineAndReplacesNothing() {
    Job slower = JobReader.read(FILE.replaceFirst("10s", "11s"));

    assertThat(JobDiff.between(job, slower).changes()).hasSize(1);
    assertThat(JobDiff.forGroup(expanded, ConnectExpansion.expand(slower), "api"))
        .extracting(Change::effect)
        .containsExactly(Effect.HEALTH_GATED);
  }

  @Test
  void eachExposedCheckGetsAPathThroughTheProxy() {
    assertThat(paths("api"))
        .containsExactly(
            new ExposePath("/metrics", "http", 8080, "metrics"),
            new ExposePath("/ready", "", 8080, "svc_api_ck_b2fdab"),
            new ExposePath("/stats", "", 8080, "metrics"));
    assertThat(paths("orders").getFirst().protocol()).isEqualTo("http2");
  }

  @Test
  void theProxysTaskTakesWhatSidecarTaskOverrides() {
    Task proxy = group("api").task("connect-proxy-api").orElseThrow();

    assertThat(proxy.config()).containsEntry("image", "envoy:1").containsKey("args");
    assertThat(proxy.env()).containsEntry("LEVEL", "debug");
    assertThat(proxy.resources().cpu()).isEqualTo(500);
    assertThat(group("orders").task("connect-proxy-orders").orElseThrow().resources().cpu())
        .isEqualTo(250);
    assertThat(group("audit").tasks())
        .extracting(Task::kind)
        .containsExactly("connect-native:audit");
  }

  @Test
  void aProxyWithItsOwnArgumentsIsNotOneThatANodeMaySwap() {
    Task injected = group("orders").task("connect-proxy-orders").orElseThrow();
    assertThat(Sidecar.runsInjectedProgram(injected)).isTrue();
    for (String key : List.of("image", "entrypoint", "command", "args")) {
      var config = new HashMap<>(injected.config());
      config.put(key, "own");
      assertThat(Sidecar.runsInjectedProgram(Copy.with(injected, Task::config, config))).isFalse();
    }
  }

  @Test
  void whatNomadInjectedIsFoldedBack() {
    assertThat(JobDiff.between(job, JobReader.read(FROM_NOMAD)).changes()).isEmpty();
  }

  @Test
  void ourOwnExpansionIsFoldedBack() {
    assertThat(JobDiff.between(job, JobReader.read(JobJson.toNomad(expanded))).changes()).isEmpty();
    assertThat(JobDiff.between(job, JobReader.read(JobJson.toNomad(job))).changes()).isEmpty();
  }

  @Test
  void aProxyTaskThatWasEditedByHandIsKept() {
    Job edited = JobReader.read(FROM_NOMAD.replace("\"CPU\": 250", "\"CPU\": 999"));

    assertThat(ConnectExpansion.expand(edited).group("orders").orElseThrow().tasks())
        .extracting(task -> task.resources().cpu())
        .containsExactly(100, 999);
  }

  @Test
  void aJobWithoutConnectIsLeftAsItIs() {
    Job plain = TestJobs.job("service", "");

    assertThat(ConnectExpansion.expand(plain)).isSameAs(plain);
    assertThat(ConnectFolding.fold(plain)).isSameAs(plain);
  }

  @Test
  void connectJobsAreAdmitted() {
    assertThat(Admission.check(job).errors()).isEmpty();
  }

  private TaskGroup group(String name) {
    return expanded.group(name).orElseThrow();
  }

  private List<ExposePath> paths(String group) {
    return Sidecar.of(group(group).services().getFirst()).orElseThrow().exposedPaths();
  }
}
