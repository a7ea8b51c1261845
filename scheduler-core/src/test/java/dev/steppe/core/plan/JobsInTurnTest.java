package dev.steppe.core.plan;

import static dev.steppe.core.simulation.JobSpec.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.schedule.Command;
import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import dev.steppe.core.simulation.World;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JobsInTurnTest {

  private static final int THIRD = (int) Scenario.NODE_MEMORY_MB / 3;

  private final JobSpec web = service("web").memory(THIRD);
  private final JobSpec api = service("api").memory(THIRD);
  private final Scenario cluster = Scenario.withNodes(1).running(web.count(2));

  @Test
  void aJobThatRunsIsCountedOnce() {
    assertThat(verdicts(web.count(2).job("", "priority", 70), api.count(1)))
        .containsOnly(Plan.Verdict.CHANGES);
  }

  @Test
  void whatOneTakesIsGoneForTheNext() {
    assertThat(verdicts(web.count(3), api.count(1)))
        .containsExactly(Plan.Verdict.CHANGES, Plan.Verdict.WOULD_NOT_COMPLETE);
    assertThat(verdicts(api.count(1), web.count(3)))
        .containsExactly(Plan.Verdict.CHANGES, Plan.Verdict.WOULD_NOT_COMPLETE);
  }

  @Test
  void whatOneGivesUpIsFreeForTheNext() {
    assertThat(verdicts(web.count(1), api.count(2))).containsOnly(Plan.Verdict.CHANGES);
    assertThat(verdicts(api.count(2))).containsOnly(Plan.Verdict.WOULD_NOT_COMPLETE);
  }

  private List<Plan.Verdict> verdicts(JobSpec... jobs) {
    World world = cluster.world();
    List<JointFit.Run> runs =
        Stream.of(jobs)
            .map(job ->
                new JointFit.Run(
                    world.job(job.id()).orElse(null),
                    new Command.Submit(job.toJob()),
                    world.context()))
            .toList();
    return JointFit.inTurn(runs, world.fleet()).stream().map(Plan::verdict).toList();
  }
}
