package dev.steppe.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Intent.Event;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.placement.Claim;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.placement.NodeSnapshot;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.core.schedule.Scheduler;
import dev.steppe.core.simulation.Violation.Rule;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Update;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SimulatorTest {

  @Tag("slow")
  @Test
  void twoThousandHistoriesBreakNoInvariant() {
    Set<Reason.Kind> reasons = ConcurrentHashMap.newKeySet();
    Set<Deployment.Status> statuses = ConcurrentHashMap.newKeySet();
    Decider watched =
        (state, command, fleet, context) -> {
          Outcome outcome = Scheduler.decide(state, command, fleet, context);
          outcome.actions().forEach(action -> reasons.add(action.reason().kind()));
          outcome.deployments().forEach(deployment -> statuses.add(deployment.status()));
          return outcome;
        };

    assertThat(Simulator.search(1, 2_000, watched)).isEmpty();

    assertThat(reasons)
        .as("what the histories reached, which have no restore")
        .isEqualTo(EnumSet.complementOf(EnumSet.of(Reason.Kind.RECOVERED)));
    assertThat(statuses).containsOnly(Deployment.Status.values());
  }

  @Test
  void aSeedAlwaysGivesTheSameDecisions() {
    assertThat(outcomesOf(7)).isNotEmpty().isEqualTo(outcomesOf(7));
  }

  @Test
  void catchesADrainThatStartsACanaryForAnUnchangedJob() {
    Simulator.Failure failure =
        Simulator.search(1, 2_000, planted(SimulatorTest::drainStartsACanary)).orElseThrow();

    assertThat(failure.violation().rule()).isEqualTo(Rule.NO_CANARY_WITHOUT_A_CHANGED_SPEC);
    assertThat(failure.history()).hasSizeLessThan(failure.originalLength() / 2);
    assertThat(failure.toString()).contains("Seed " + failure.seed(), "DRAIN");
  }

  @Test
  void catchesACanaryThatIsNotReplacedWhenItsSiblingsDieToo() {
    Simulator.Failure failure =
        Simulator.search(1, 2_000, planted(SimulatorTest::canaryIsNotReplaced)).orElseThrow();

    assertThat(failure.violation().rule())
        .isIn(Rule.NO_SLOT_IS_FORGOTTEN, Rule.EVERY_DEPLOYMENT_HAS_A_DEADLINE);
    assertThat(failure.history().size()).isLessThan(failure.originalLength());
  }

  @Test
  void catchesASchedulerThatOverlooksEarlierClaims() {
    Decider blind =
        (state, command, fleet, context) ->
            Scheduler.decide(state, command, withoutVolumeClaims(fleet), context);

    assertThat(Simulator.search(1, 2_000, blind).orElseThrow().violation().rule())
        .isEqualTo(Rule.NO_SINGLE_WRITER_VOLUME_HAS_TWO_HOLDERS);
  }

  private static Fleet withoutVolumeClaims(Fleet fleet) {
    UnaryOperator<Claim> bare =
        claim -> Copy.with(claim, Claim::grant, claim.grant().withVolumes(List.of()));
    return Fleet.of(
            fleet.hosts().stream()
                .map(
                    host -> NodeSnapshot.of(host.node(), host.claims().stream().map(bare).toList()))
                .toList())
        .with(fleet.volumes());
  }

  /** The fault: with no survivor in sight, a moving instance is taken for a new version's first. */
  private static Optional<Allocation> drainStartsACanary(Allocation placed, JobState job) {
    Update update = job.current().job().group(placed.group()).orElseThrow().update();
    boolean drained =
        placed.intent().reasonFor(Event.Kind.PLACED).orElseThrow().kind()
            == Reason.Kind.NODE_DRAINING;
    boolean deploying = job.deployment() != null && job.deployment().active();
    return drained && !deploying && update != null && update.canary() > 0 && isAlone(placed, job)
        ? Optional.of(placed.withIntent(placed.intent().withRole(Role.CANARY)))
        : Optional.of(placed);
  }

  /** The fault: with no old instance left to update, no canary seems to be needed. */
  private static Optional<Allocation> canaryIsNotReplaced(Allocation placed, JobState job) {
    boolean replacesACanary = placed.intent().role() == Role.CANARY && placed.previous() != null;
    return replacesACanary && isAlone(placed, job) ? Optional.empty() : Optional.of(placed);
  }

  private static boolean isAlone(Allocation placed, JobState job) {
    return job.allocations().stream()
        .filter(each -> each.group().equals(placed.group()) && each.live())
        .noneMatch(each -> each.report().status() == Report.Status.RUNNING);
  }

  /** The real scheduler, with each allocation that it creates passed through a fault. */
  private static Decider planted(BiFunction<Allocation, JobState, Optional<Allocation>> fault) {
    return (state, command, fleet, context) -> {
      Outcome real = Scheduler.decide(state, command, fleet, context);
      Set<UUID> known = new HashSet<>();
      if (state != null) {
        state.allocations().forEach(each -> known.add(each.id()));
      }
      UnaryOperator<List<Allocation>> spoil =
          allocations ->
              allocations.stream()
                  .flatMap(each ->
                      known.contains(each.id())
                          ? Stream.of(each)
                          : fault.apply(each, real.state()).stream())
                  .toList();
      JobState spoiled = real.state().withAllocations(spoil.apply(real.state().allocations()));
      return Copy.with(
          Copy.with(real, Outcome::state, spoiled),
          Outcome::allocations,
          spoil.apply(real.allocations()));
    };
  }

  private static List<Outcome> outcomesOf(long seed) {
    List<Outcome> outcomes = new ArrayList<>();
    Decider recording =
        (state, command, fleet, context) -> {
          outcomes.add(Scheduler.decide(state, command, fleet, context));
          return outcomes.getLast();
        };
    assertThat(Simulation.run(Histories.of(seed), recording)).isEmpty();
    return outcomes;
  }
}
