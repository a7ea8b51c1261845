package dev.steppe.core.simulation;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Health;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.RestartOptions;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.schedule.Action;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.core.schedule.RefusedException;
import dev.steppe.core.simulation.Violation.Rule;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Function;

/** Plays one history, checking the invariants throughout, and then lets the cluster recover. */
final class Simulation {

  private final Decider decider;
  private final World world;
  private final SplittableRandom delays = new SplittableRandom(0);

  private Simulation(Decider decider) {
    this.decider = decider;
    this.world = new World(decider);
    world.observe(new Invariants(world));
    world.agents().crash(Blueprint.CRASHING_IMAGE);
    world.agents().failChecksOf(Blueprint.SICK_IMAGE);
    world.agents().failChecksOf(Blueprint.BROKEN_PATH);
  }

  /** The first invariant that the history breaks, if it breaks any. */
  static Optional<Violation> run(List<Step> history, Decider decider) {
    try {
      Simulation simulation = new Simulation(decider);
      history.forEach(simulation::play);
      new Recovery(simulation.world).run();
      return Optional.empty();
    } catch (Violation violation) {
      return Optional.of(violation);
    } catch (RuntimeException | AssertionError e) {
      return Optional.of(new Violation(Rule.NOTHING_THROWS, e.toString(), e));
    }
  }

  private void play(Step step) {
    switch (step) {
      case Step.Submit(Blueprint job) ->
          world.decide(job.id(), new Command.Submit(job.spec().toJob()));
      case Step.Configure(String job, String value) -> world.agents().configure(job, value);
      case Step.Scale(String job, int count) -> order(job, _ -> new Command.Scale(job, count));
      case Step.Order(String job, Step.Order.Verb verb) ->
          order(job, state -> command(verb, state));
      case Step.Revert(String job, int version) ->
          order(job, _ -> new Command.Revert(nth(world.versions(job), version).orElseThrow()));
      case Step.Befall(int allocation, Step.Befall.Fate fate) ->
          nth(reachable(), allocation).ifPresent(victim -> befall(victim, fate));
      case Step.OnNode(int node, Step.OnNode.Change change) ->
          nth(world.nodes(), node).ifPresent(target -> world.put(changed(target, change)));
      case Step.AddNode(String datacenter, int memoryMb) -> world.addNode(datacenter, memoryMb);
      case Step.Pass(Duration time, Step.Pass.Manner manner) -> pass(time, manner);
      case Step.SlowNodes(Duration longest) -> {
        world.agents().takeToStart(_ -> ofSeconds(delays.nextLong(longest.toSeconds() + 1)));
        world.agents().takeToExit(_ -> ofSeconds(delays.nextLong(longest.toSeconds() + 1)));
      }
      case Step.SetPreemption(boolean on) -> world.setPreemption(on);
      case Step.CollectGarbage _ -> world.collectGarbage();
    }
    world.settle();
    checkNothingIsLeftUndone();
  }

  /** An evaluation that nothing called for must find nothing to do. */
  private void checkNothingIsLeftUndone() {
    Fleet fleet = world.fleet();
    for (JobState job : world.jobs()) {
      Outcome again = decider.decide(job, new Command.Evaluate(false), fleet, world.context());
      // Room for an extra instance is not watched for while a turn is under way, whose end comes
      // soon.
      boolean couldSurge =
          job.allocations().stream()
                  .anyMatch(each ->
                      each.live() && each.intent().health().verdict() == Health.Verdict.PENDING)
              && again.actions().stream().anyMatch(Action.Surge.class::isInstance);
      Violation.unless(
          !again.changed() || couldSurge, Rule.NOTHING_IS_LEFT_UNDONE, again.actions());
    }
  }

  private void pass(Duration time, Step.Pass.Manner manner) {
    switch (manner) {
      case STEADILY -> world.advance(time);
      case IN_A_JUMP -> world.jump(time);
      case WITH_SERVERS_DOWN -> world.outage(time);
    }
  }

  private void order(String job, Function<JobState, Command> command) {
    try {
      world.job(job).ifPresent(state -> world.decide(job, command.apply(state)));
    } catch (RefusedException _) {
      // Operators ask for things at the wrong time, and a refusal is the right answer.
    }
  }

  private static Command command(Step.Order.Verb verb, JobState job) {
    UUID deployment = job.deployment() == null ? new UUID(0, 0) : job.deployment().id();
    return switch (verb) {
      case PROMOTE -> new Command.Promote(deployment, Set.of());
      case PAUSE -> new Command.Pause(deployment);
      case RESUME -> new Command.Resume(deployment);
      case FAIL -> new Command.Fail(deployment);
      case STOP -> new Command.Stop(false);
      case REDEPLOY -> new Command.Redeploy();
      case RESUBMIT -> new Command.Submit(job.current().job());
      case RESTART -> new Command.Restart(Set.of(), RestartOptions.ONE_BY_ONE);
      case RESTART_BY_REPLACEMENT ->
          new Command.Restart(
              Set.of(), new RestartOptions(List.of(), false, true, 5, ofSeconds(20)));
      case REBALANCE -> new Command.Rebalance();
      case CANCEL_TURNS -> new Command.CancelTurns();
      case FORCE_RESCHEDULE -> new Command.Evaluate(true);
    };
  }

  private List<Allocation> reachable() {
    return world.allocations().stream()
        .filter(each -> each.live() && world.node(each.node()).status() == Node.Status.READY)
        .toList();
  }

  private void befall(Allocation victim, Step.Befall.Fate fate) {
    switch (fate) {
      case CRASH -> end(victim, Report.Status.FAILED);
      case CRASH_WITH_SIBLINGS ->
          reachable().stream()
              .filter(each -> each.job().equals(victim.job()))
              .forEach(each -> end(each, Report.Status.FAILED));
      case FINISH -> end(victim, Report.Status.COMPLETE);
      case FAIL_CHECKS -> world.agents().failChecksOf(victim.id());
      case STOP_BY_HAND ->
          order(victim.job().id(), _ -> new Command.StopAllocation(victim.id(), false));
    }
  }

  private void end(Allocation allocation, Report.Status status) {
    world.report(Agents.ended(allocation, status, world.now()));
  }

  private Node changed(Node node, Step.OnNode.Change change) {
    Instant now = world.now();
    boolean ready = node.status() == Node.Status.READY;
    return switch (change) {
      case LOSE -> ready ? node.withStatus(Node.Status.DOWN, now) : node;
      case REGAIN -> ready ? node : node.withStatus(Node.Status.READY, now);
      case DRAIN ->
          node.withEligible(false).withDrain(new Node.Drain(now, now.plus(ofMinutes(8)), false));
      case DRAIN_AT_ONCE -> node.withEligible(false).withDrain(new Node.Drain(now, now, false));
      case FLIP_PLUGIN ->
          Storage.withPlugin(node, node.profile().mounter(Storage.PLUGIN).isEmpty());
      case MAKE_INELIGIBLE -> node.withEligible(false);
      case MAKE_ELIGIBLE -> node.withEligible(true).withDrain(null);
    };
  }

  private static <T> Optional<T> nth(List<T> items, int n) {
    return items.isEmpty() ? Optional.empty() : Optional.of(items.get(n % items.size()));
  }
}
