package dev.steppe.core.consul;

import static dev.steppe.core.service.Placed.CLUSTER;
import static dev.steppe.core.service.Placed.NODE;
import static dev.steppe.core.service.Placed.START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Report.ProbeResult;
import dev.steppe.core.cluster.Report.Verdict;
import dev.steppe.core.cluster.ServiceHealth;
import dev.steppe.core.cluster.TaskState.Phase;
import dev.steppe.core.service.CheckInstance;
import dev.steppe.core.service.Placed;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TestJobs;
import dev.steppe.jobspec.read.JobReader;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllocationServicesTest {
  private static final Instant PROBED = START.plusSeconds(5);
  private static final String CHECK =
      "check {; type = 'tcp'; interval = '5s'; timeout = '1s'; %s; }";

  private static AllocationServices services(Job job, Allocation allocation) {
    return new AllocationServices(CLUSTER, job, allocation, NODE);
  }

  private static Allocation probed(Job job, Verdict verdict) {
    CheckInstance check = Placed.services(job).getFirst().checks().getFirst();
    return Placed.with(
        Map.of("t", Phase.RUNNING),
        Map.of(check.id(), new ProbeResult(check.definitionHash(), verdict, "", PROBED)));
  }

  @ParameterizedTest
  @CsvSource({
    "require_healthy, PASSING, true",
    "require_healthy, WARNING, false",
    "ignore_warnings, WARNING, true",
    "ignore_warnings, CRITICAL, false",
    "ignore, CRITICAL, true"
  })
  void onUpdateDecidesWhatCountsAsHealthy(String onUpdate, Verdict verdict, boolean healthy) {
    Job job =
        TestJobs.job(
            "service", "provider = 'nomad';" + CHECK.formatted("on_update = '" + onUpdate + "'"));

    ServiceHealth health = services(job, probed(job, verdict)).health(Observation.NONE);

    assertThat(health.version()).isZero();
    assertThat(health.passingSince() != null).isEqualTo(healthy);
    assertThat(health.registeredBy()).isEmpty();
  }

  @Test
  void aNodeLetsAServiceRestOnceItsTaskHasEndedWhateverTheServersLastSaid() {
    Job job = TestJobs.job("service", CHECK.formatted(""));
    Allocation running = probed(job, Verdict.PASSING);
    DesiredServices asked = services(job, running).desired();

    DesiredServices ended = asked.given(Placed.with(Map.of("t", Phase.DEAD), Map.of()).report());

    assertThat(asked.given(running.report())).isEqualTo(asked);
    assertThat(ended.services()).isEmpty();
    assertThat(ended.resting()).containsExactly(asked.services().getFirst().id());
  }

  @Test
  void aProbeOfTheOldDefinitionDoesNotSpeakForTheNew() {
    Job before = TestJobs.job("service", "provider = 'nomad';" + CHECK.formatted(""));
    Job after = TestJobs.job("service", "provider = 'nomad';" + CHECK.formatted("port = 'admin'"));
    Allocation allocation = probed(before, Verdict.PASSING);

    assertThat(services(before, allocation).health(Observation.NONE).passingSince())
        .isEqualTo(PROBED);
    assertThat(services(after, allocation).health(Observation.NONE).passingSince()).isNull();
  }

  @Test
  void aVersionIsNotInPlaceBeforeItsTasksRunOrBeforeConsulHasIt() {
    Job job = TestJobs.job("service", "");

    assertThat(services(job, Placed.with(Map.of(), Map.of())).health(Observation.NONE))
        .isEqualTo(ServiceHealth.NONE);
    assertThat(services(job, Placed.running()).health(Observation.NONE))
        .isEqualTo(new ServiceHealth(-1, null, List.of(""), List.of()));
  }

  @Test
  void aFinishedHooksServiceIsNotWaitedFor() {
    String hook =
        "task 'migrate' {;"
            + TestJobs.RUNNABLE
            + "lifecycle { hook = 'prestart' }; service { name = 'migrate' }; }";
    Job job = JobReader.read(TestJobs.text("", hook, ""));

    Allocation allocation =
        Placed.with(Map.of("t", Phase.RUNNING, "migrate", Phase.DEAD), Map.of());

    assertThat(services(job, allocation).health(Observation.NONE).passingSince()).isEqualTo(START);
  }

  @Test
  void aStopWaitsForTheWorkersAnswerEvenIfNothingWasSeenRegisteredYet() {
    Job job = TestJobs.job("service", "");
    Allocation asked =
        Placed.running().withServices(services(job, Placed.running()).health(Observation.NONE));
    AllocationServices stopped =
        services(job, asked.withIntent(asked.intent().withDesired(Intent.Desired.STOP)));
    Observation answer =
        SyncStep.decide(
                stopped.desired(),
                new AgentView(List.of(), Catalog.UNREADABLE, "", START),
                Observation.NONE)
            .observation();

    assertThat(stopped.health(Observation.NONE).registeredBy()).containsExactly("");
    assertThat(stopped.health(answer).registeredBy()).isEmpty();
  }

  @Test
  void theStoredFormKeepsEverythingAndRefusesALaterFormat() {
    Job job =
        TestJobs.job(
            "check",
            "type = 'http'; path = '/'; header { A = ['\\u0000'] }; check_restart { limit = 1 }");
    DesiredServices desired = services(job, probed(job, Verdict.WARNING)).desired();
    String stored = StoredForm.DESIRED.write(desired);

    assertThat(StoredForm.DESIRED.read(stored)).isEqualTo(desired);
    assertThatThrownBy(
            () -> StoredForm.DESIRED.read(stored.replace("\"format\":1", "\"format\":2")))
        .hasMessageContaining("format 2");
  }
}
