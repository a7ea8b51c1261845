package dev.steppe.core.simulation;

import static dev.steppe.core.simulation.Violation.Rule.THE_CLUSTER_CONVERGES;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.Intent.Vacancy;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.JobType;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.List;
import java.util.Set;

/** Ends all faults, does what only an operator can, and checks that the cluster comes to rest. */
final class Recovery {

  /** Enough for every instance of two jobs with a static port, and their canaries. */
  private static final int MOST_NODES = 60;

  private final World world;

  Recovery(World world) {
    this.world = world;
  }

  void run() {
    world.agents().mendAll();
    world.nodes().forEach(node -> world.put(Storage.withPlugin(node, true)));
    world.nodes().stream()
        .filter(node -> node.status() == Node.Status.DOWN)
        .forEach(node -> world.put(node.withStatus(Node.Status.READY, world.now())));
    world.advance(ofMinutes(10));
    for (Node node : world.nodes()) {
      Violation.unless(node.drain() == null, THE_CLUSTER_CONVERGES, node);
      world.put(node.withEligible(true));
    }
    for (int round = 0; round < MOST_NODES && operate(); round++) {
      world.advance(ofMinutes(3));
    }
    world.advance(ofHours(2));
    world.jobs().forEach(this::checkAtRest);
    Violation.unless(world.nextDue().isEmpty(), THE_CLUSTER_CONVERGES, world.nextDue());
  }

  /** Whether anything is still under way. */
  private boolean operate() {
    world.settle();
    boolean busy = false;
    for (JobState job : world.jobs()) {
      String id = job.key().id();
      if (!job.memory().queued().isEmpty()) {
        giveUpVolumes(job);
      }
      if (!job.memory().queued().isEmpty() && !job.current().job().type().runsOnEveryNode()) {
        world.addNode("dc1", 4000);
        world.addNode("dc2", 4000);
        busy = true;
      }
      if (job.allocations().stream().anyMatch(Recovery::awaitsOperator)) {
        busy |= world.decide(id, new Command.Evaluate(true)).changed();
      }
      Deployment deployment = world.job(id).orElseThrow().deployment();
      if (deployment != null && deployment.active()) {
        urge(id, deployment);
        busy = true;
      }
    }
    return busy || world.nextDue().isPresent();
  }

  /** More nodes do not help an instance that is tied to a full one, or wants what another holds. */
  private void giveUpVolumes(JobState job) {
    world.storage().untieAll();
    if (Storage.isOutbid(job, world)) {
      Job spec = job.current().job();
      Job without =
          Copy.with(
              spec,
              Job::groups,
              spec.groups().stream()
                  .map(group -> Copy.with(group, TaskGroup::volumes, List.of()))
                  .toList());
      if (!without.equals(spec) || job.memory().halted()) {
        world.decide(
            job.key().id(),
            without.equals(spec) ? new Command.Redeploy() : new Command.Submit(without));
      }
    }
  }

  private static boolean awaitsOperator(Allocation allocation) {
    Vacancy vacancy = allocation.intent().vacancy();
    return allocation.holdsSlot() && vacancy != null && vacancy.refillAt() == null;
  }

  private void urge(String job, Deployment deployment) {
    boolean canariesAreHealthy =
        deployment.groups().values().stream()
            .allMatch(
                group -> group.promoted() || group.counts().healthy() >= group.desiredCanaries());
    // New nodes are no help to a system job, and with no deadline it would wait for ever.
    JobState state = world.job(job).orElseThrow();
    boolean stuck =
        state.current().job().type().runsOnEveryNode()
            && !state.memory().queued().isEmpty()
            && world.nextDue().isEmpty();
    if (deployment.status() == Deployment.Status.PAUSED) {
      world.decide(job, new Command.Resume(deployment.id()));
    } else if (deployment.awaitsPromotion() && canariesAreHealthy) {
      world.decide(job, new Command.Promote(deployment.id(), Set.of()));
    } else if (stuck) {
      world.decide(job, new Command.Fail(deployment.id()));
    }
  }

  private void checkEveryNodeRuns(JobState job, TaskGroup group) {
    List<String> datacenters = job.current().job().datacenters();
    long nodes =
        world.nodes().stream()
            .filter(node ->
                datacenters.contains("*") || datacenters.contains(node.profile().datacenter()))
            .count();
    long running =
        job.allocations().stream()
            .filter(each -> each.live() && each.group().equals(group.name()))
            .count();
    Violation.unless(running == nodes * group.count(), THE_CLUSTER_CONVERGES, group.name());
  }

  private void checkAtRest(JobState job) {
    Job spec = job.current().job();
    Deployment deployment = job.deployment();
    Violation.unless(deployment == null || !deployment.active(), THE_CLUSTER_CONVERGES, job.key());
    boolean failed = deployment != null && deployment.status() == Deployment.Status.FAILED;
    boolean full = !job.memory().queued().isEmpty();
    Violation.unless(!full || spec.type().runsOnEveryNode(), THE_CLUSTER_CONVERGES, job.memory());
    for (Allocation each : job.allocations()) {
      if (each.holdsResources() || (each.holdsSlot() && !spec.type().runsToCompletion() && !full)) {
        boolean upToDate = each.intent().version() == job.current().number();
        Violation.unless(
            each.live()
                && (each.intent().role() == Role.REGULAR || full)
                && each.report().status() == Report.Status.RUNNING
                && (each.healthy() || failed || spec.type().runsToCompletion())
                && (upToDate || job.memory().halted() || full),
            THE_CLUSTER_CONVERGES,
            each);
      }
    }
    if (spec.type() == JobType.SYSTEM && !spec.stop() && !full && !job.memory().halted()) {
      spec.groups().forEach(group -> checkEveryNodeRuns(job, group));
    }
    Violation.unless(
        job.memory().waits().isEmpty() || full, THE_CLUSTER_CONVERGES, job.memory().waits());
    for (Command again : List.of(new Command.Evaluate(false), new Command.Submit(spec))) {
      Outcome outcome = world.decide(job.key().id(), again);
      Violation.unless(!outcome.changed(), THE_CLUSTER_CONVERGES, outcome.actions());
    }
  }
}
