package dev.steppe.core.problem;

import static dev.steppe.core.simulation.JobSpec.batch;
import static dev.steppe.core.simulation.JobSpec.service;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.cluster.Problem;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.core.cluster.TaskState.Event;
import dev.steppe.core.cluster.TaskState.Phase;
import dev.steppe.core.periodic.PeriodicSchedule;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProblemFinderTest {
  private final JobSpec web = service("web").count(2);

  @Test
  void aGoodReleaseAndAGoodDrainHaveNoneAtAnyMoment() {
    Scenario cluster = Scenario.withNodes(3).running(web);
    cluster.submit(web.image("web:2"));
    cluster.drain(cluster.live().getFirst().node());

    for (int second = 0; second < 120; second++) {
      assertThat(problems(cluster)).isEmpty();
      cluster.advance(ofSeconds(1));
    }
  }

  @Test
  void whatKeepsAnInstanceOffTheNodesFollowsTheNodes() {
    Scenario cluster = Scenario.withNodes(0);
    cluster.submit(web.memory(2000).datacenters("dc2"));
    assertThat(problems(cluster))
        .containsExactly(
            "UNPLACED 2 instances of group \"web\" found no node. The cluster has no nodes.");

    cluster.addNode("dc1");
    assertThat(problems(cluster))
        .singleElement()
        .asString()
        .endsWith("Every node is ruled out, by: datacenters = [dc2] (the node is in dc1).");

    cluster.addNode("dc2");
    assertThat(problems(cluster)).singleElement().asString().endsWith("have run out of: memory.");
  }

  @Test
  void aDrainWithNowhereToGoAndANodeThatIsDownAreNamed() {
    Scenario cluster = Scenario.withNodes(1).running(web);
    cluster.drain(cluster.node(1));
    assertThat(problems(cluster))
        .anyMatch(each ->
            each.startsWith("STALLED The drain of node") && each.contains("no node has room"))
        .anyMatch(each -> each.startsWith("UNPLACED") && each.contains("draining"));

    cluster.lose(cluster.node(1));
    assertThat(problems(cluster))
        .anyMatch(each -> each.startsWith("NODE_DOWN"))
        .anyMatch(each -> each.startsWith("UNPLACED"));
  }

  @Test
  void aCrashLoopShowsBetweenCrashesUntilTheTaskHasStayedUp() {
    Scenario cluster = Scenario.withNodes(1).running(web);
    Allocation instance = cluster.live().getFirst();
    Instant start = cluster.world().now();
    List<Event> events = new ArrayList<>();

    crash(events, start);
    assertThat(present(instance, Phase.PENDING, start.minusSeconds(10), events, start))
        .containsExactly("FAILED Task \"app\" exited with code 3.");
    assertThat(
            present(instance, Phase.RUNNING, start.plusSeconds(15), events, start.plusSeconds(20)))
        .isEmpty();

    crash(events, start.plusSeconds(25));
    Instant again = start.plusSeconds(40);
    assertThat(present(instance, Phase.RUNNING, again, events, again.plusSeconds(5)))
        .containsExactly("CRASH_LOOP It keeps failing. Task \"app\" exited with code 3.");
    assertThat(
            present(instance, Phase.RUNNING, again, events, again.plus(InstanceProblems.RECOVERY)))
        .isEmpty();
  }

  @Test
  void restartsThatWereAskedForAreNoCrashes() {
    Scenario cluster = Scenario.withNodes(1).running(web);
    Instant now = cluster.world().now();
    var asked =
        new Event(
            now,
            TaskState.RESTARTING,
            "",
            Map.of(TaskState.Detail.RESTART_REASON, TaskState.RESTART_REQUESTED));

    assertThat(present(cluster.live().getFirst(), Phase.PENDING, now, List.of(asked, asked), now))
        .isEmpty();
  }

  @Test
  void aRollbackKeepsTheEvidenceAndBlamesNoField() {
    Scenario cluster = Scenario.withNodes(3).running(web.autoRevert());
    cluster.failHealthChecksOf("web:2");
    cluster.submit(web.autoRevert().image("web:2"));
    Allocation sick =
        cluster.live().stream()
            .filter(each -> each.intent().version() == 1)
            .findFirst()
            .orElseThrow();
    cluster.advance(ofMinutes(30));

    Intent after = cluster.latest(sick).intent();
    assertThat(after.reasonFor(Intent.Event.Kind.STOPPED))
        .contains(Reason.of(Reason.Kind.ROLLED_BACK));
    assertThat(after.diagnosis().version()).isEqualTo(1);
    assertThat(cluster.deployments().getFirst().causes())
        .isEqualTo(after.diagnosis().problems())
        .isNotEmpty();
    assertThat(problems(cluster)).isEmpty();
  }

  @Test
  void aFailedReleaseStaysAProblemAfterAScale() {
    Scenario cluster = Scenario.withNodes(3).running(web.canaries(1));
    cluster.crashOnStart("web:2");
    cluster.submit(web.canaries(1).image("web:2"));
    cluster.advance(ofMinutes(30));
    cluster.scale(3);
    cluster.advance(ofMinutes(1));

    assertThat(problems(cluster))
        .singleElement()
        .asString()
        .startsWith("DEPLOYMENT_FAILED Version 1 is not live.");
  }

  @Test
  void aFailedRunIsItsParentsProblemUntilALaterOneSucceeds() {
    JobSpec once =
        batch("nightly").set("reschedule", "attempts", 0).set("reschedule", "unlimited", false);
    Scenario cluster = Scenario.withNodes(1);
    cluster.submit(once.job("periodic", "cron", "@daily"));
    JobState parent = cluster.state();
    Scenario runs = Scenario.withNodes(1);
    runs.submit(once);
    runs.crash(runs.live());
    JobState failed = childOf(runs.state(), 1);
    runs.advance(ofMinutes(1));
    runs.order(new Command.Redeploy());
    runs.finish(runs.live());
    JobState succeeded = childOf(runs.state(), 2);

    assertThat(problems(cluster, parent, failed))
        .singleElement()
        .asString()
        .startsWith("RUN_FAILED Its last run, nightly/periodic-1, failed.");
    assertThat(problems(cluster, succeeded, parent, failed)).isEmpty();
  }

  @Test
  void aBatchJobThatRanOutOfTimeHasFailed() {
    Scenario cluster = Scenario.withNodes(1);
    cluster.submit(batch("slow"));
    cluster.finish(cluster.live());
    Allocation ended = cluster.state().allocations().getFirst();
    Instant now = cluster.world().now();
    var timedOut = new Event(now, TaskState.TIMED_OUT, "", Map.of());

    assertThat(problems(cluster)).isEmpty();
    assertThat(present(ended, Phase.DEAD, now, List.of(timedOut), now))
        .containsExactly("FAILED It ran for longer than max_run_duration.");
  }

  private static JobState childOf(JobState run, int second) {
    Job child = PeriodicSchedule.child(run.current().job(), Instant.ofEpochSecond(second));
    return new JobState(
        new JobKey(child.namespace(), child.id()),
        Copy.with(run.current(), JobVersion::job, child),
        Map.of(),
        null,
        run.allocations(),
        run.memory());
  }

  private static void crash(List<Event> events, Instant at) {
    events.add(new Event(at, TaskState.STARTED, "", Map.of()));
    events.add(new Event(at, TaskState.TERMINATED, "", Map.of(TaskState.Detail.EXIT_CODE, "3")));
    events.add(
        new Event(
            at,
            TaskState.RESTARTING,
            "",
            Map.of(TaskState.Detail.RESTART_REASON, "Restart within policy")));
  }

  private static List<String> present(
      Allocation instance, Phase phase, Instant startedAt, List<Event> events, Instant now) {
    var task = new TaskState(phase, false, 0, startedAt, null, null, events);
    return words(
        new InstanceProblems(
                instance.withReport(
                    Copy.with(instance.report(), Report::tasks, Map.of("app", task))))
            .present(now));
  }

  private static List<String> problems(Scenario cluster) {
    return problems(cluster, cluster.state());
  }

  private static List<String> problems(Scenario cluster, JobState... jobs) {
    return words(
        ProblemFinder.of(
            Stream.of(jobs).map(job -> new ProblemFinder.Surveyed(job, null)),
            cluster.world().nodes(),
            cluster.world().now()));
  }

  private static List<String> words(List<Problem> problems) {
    return problems.stream().map(problem -> problem.kind() + " " + problem.cause()).toList();
  }
}
