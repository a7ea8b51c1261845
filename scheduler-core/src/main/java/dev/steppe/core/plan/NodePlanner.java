package dev.steppe.core.plan;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.cluster.TurnWait;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.schedule.DecisionContext;
import dev.steppe.core.schedule.Drains;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.JobType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans the drain, loss or new meta of nodes, by simulating all their jobs on one fleet and one
 * clock.
 */
public final class NodePlanner {

  /** What befalls the nodes. */
  public sealed interface Event {
    /** A null deadline is none. */
    record Drain(@Nullable Duration deadline, boolean ignoreSystemJobs) implements Event {}

    record Loss() implements Event {}

    /** Keys of their meta are set, or unset where the value is null. */
    record MetaEdit(Map<String, @Nullable String> edits) implements Event {}
  }

  private final Set<UUID> nodes;
  private final JointSimulation joint;
  private final Map<JobKey, List<TurnWait>> stuck = new HashMap<>();

  private NodePlanner(Set<UUID> nodes, JointSimulation joint) {
    this.nodes = nodes;
    this.joint = joint;
  }

  /**
   * A plan for each job that is affected, the highest priority first.
   *
   * @param jobs all that have a live allocation on one of the nodes, or may come to
   */
  public static Map<JobKey, Plan> plan(
      Set<UUID> nodes,
      Event event,
      Collection<JobState> jobs,
      Fleet fleet,
      DecisionContext context) {
    var joint = new JointSimulation(fleet, context);
    nodes.forEach(id -> joint.change(after(event, fleet.node(id).orElseThrow(), context.now())));
    joint.join(jobs);
    var all = new NodePlanner(nodes, joint);
    all.simulate();
    Map<JobKey, Plan> plans = new LinkedHashMap<>();
    for (Planner planner : joint.planners()) {
      JobKey key = planner.state().key();
      List<TurnWait> waits = all.stuck.getOrDefault(key, List.of());
      if (planner.hasSteps() || !waits.isEmpty() || event instanceof Event.Loss) {
        plans.put(key, planner.plan(true, waits));
      }
    }
    return plans;
  }

  private static Node after(Event event, Node node, Instant now) {
    return switch (event) {
      case Event.MetaEdit edit -> node.withProfile(node.profile().withMeta(edit.edits()));
      case Event.Loss _ -> node.withStatus(Node.Status.DOWN, now);
      case Event.Drain(Duration deadline, boolean ignoreSystemJobs) ->
          node.withEligible(false)
              .withDrain(
                  new Node.Drain(
                      now, deadline == null ? null : now.plus(deadline), ignoreSystemJobs));
    };
  }

  private void simulate() {
    while (true) {
      settle();
      Instant next = joint.wakeUp().orElse(null);
      if (next == null
          || drains()
              .anyMatch(drain ->
                  drain.forceAt() != null
                      && drain.forceAt().isAfter(joint.now())
                      && !drain.forceAt().isAfter(next))) {
        noteWhoIsStuck();
      }
      if (next == null) {
        return;
      }
      joint.advanceTo(next);
    }
  }

  /** Lets the nodes and the scheduler answer each other until neither has more to say now. */
  private void settle() {
    boolean moved = true;
    while (moved) {
      moved = joint.step(RolloutSimulation::nextWithoutWaiting);
      boolean drainsMoved = advanceDrains();
      // Another job may have made room, or have been the last on a node.
      if (moved || drainsMoved) {
        joint.step(each ->
            drainsMoved || !each.last().unplaced().isEmpty()
                ? each.evaluateAt(joint.now())
                : Optional.empty());
      }
      moved |= joint.answerPreemptions() || drainsMoved;
    }
  }

  private boolean advanceDrains() {
    Map<JobKey, JobType> types = new HashMap<>();
    List<Allocation> remaining = new ArrayList<>();
    for (Planner planner : joint.planners()) {
      JobState job = planner.state();
      types.put(job.key(), job.current().job().type());
      job.allocations().stream()
          .filter(each -> nodes.contains(each.node()))
          .forEach(remaining::add);
    }
    boolean changed = false;
    for (UUID id : nodes) {
      Node node = joint.fleet().node(id).orElseThrow();
      Node.Drain drain = node.drain();
      Node.Drain next =
          drain == null
              ? null
              : Drains.advance(
                      drain,
                      remaining.stream().filter(each -> each.node().equals(id)).toList(),
                      each -> Objects.requireNonNull(types.get(each.job())))
                  .orElse(null);
      if (!Objects.equals(drain, next)) {
        joint.change(node.withDrain(next));
        changed = true;
      }
    }
    return changed;
  }

  /** A group waits once for each of its nodes, which a plan of several need not repeat. */
  private static List<TurnWait> merged(List<TurnWait> waits) {
    Map<List<Object>, TurnWait> alike = new LinkedHashMap<>();
    for (TurnWait wait : waits) {
      alike.merge(
          List.of(wait.group(), wait.obstacle()),
          wait,
          (one, other) -> Copy.with(one, TurnWait::instances, one.instances() + other.instances()));
    }
    return List.copyOf(alike.values());
  }

  private void noteWhoIsStuck() {
    for (Planner planner : joint.planners()) {
      List<TurnWait> waits =
          planner.state().memory().waits().stream()
              .filter(wait ->
                  wait.reason().kind() == Reason.Kind.NODE_DRAINING
                      && nodes.contains(wait.reason().node()))
              .toList();
      if (!waits.isEmpty()) {
        stuck.put(planner.state().key(), merged(waits));
      }
    }
  }

  private Stream<Node.Drain> drains() {
    return nodes.stream().flatMap(id -> joint.fleet().node(id).map(Node::drain).stream());
  }
}
