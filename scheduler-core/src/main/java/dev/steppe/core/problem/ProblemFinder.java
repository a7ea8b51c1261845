package dev.steppe.core.problem;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Problem;
import dev.steppe.core.cluster.Problem.Kind;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.cluster.TurnWait;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.text.Plurals;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one answer to "what is wrong?", for a job or for the cluster. */
public final class ProblemFinder {
  /** A launch is late by seconds after an outage, and by more only if it is refused. */
  private static final Duration LATE_LAUNCH = Duration.ofMinutes(1);

  /** Batch work is given this long to finish before a drain counts as stalled on it. */
  private static final Duration LONG_DRAIN = Duration.ofMinutes(5);

  /** A job with its current allocations, and when it is to launch next if it is periodic. */
  public record Surveyed(JobState state, @Nullable Instant nextLaunch) {}

  private final Map<UUID, Node> nodes = new HashMap<>();
  private final Instant now;
  private final List<Problem> found = new ArrayList<>();

  /** By parent, the child that was launched last of those that have ended. */
  private final Map<JobKey, JobState> lastRuns = new HashMap<>();

  private final Set<JobKey> parents = new HashSet<>();

  private ProblemFinder(Collection<Node> nodes, Instant now) {
    nodes.forEach(node -> this.nodes.put(node.id(), node));
    this.now = now;
  }

  /**
   * The present problems of these jobs and nodes, the most urgent first. A parent's are also those
   * of the children given.
   */
  public static List<Problem> of(Stream<Surveyed> jobs, Collection<Node> nodes, Instant now) {
    var problems = new ProblemFinder(nodes, now);
    nodes.forEach(problems::survey);
    jobs.forEach(problems::survey);
    problems.lastRuns.forEach(problems::surveyLastRun);
    return problems.found.stream().sorted(ORDER).toList();
  }

  private static final Comparator<Allocation> BY_SLOT =
      Comparator.comparingInt(Allocation::slot).thenComparing(Allocation::id);

  private static final Comparator<Problem> ORDER =
      Comparator.comparing(Problem::kind)
          .thenComparing(problem -> problem.job() == null ? "" : problem.job().namespace())
          .thenComparing(problem -> problem.job() == null ? "" : problem.job().id())
          .thenComparing(Problem::group);

  /** The instances that have found no node, by group. */
  public static List<Problem> unplaced(JobState job) {
    return job.memory().queued().entrySet().stream()
        .map(queued ->
            Problem.ofGroup(
                Kind.UNPLACED,
                job.key(),
                queued.getKey(),
                "%s of group \"%s\" found no node. %s"
                    .formatted(
                        Plurals.count(queued.getValue(), "instance"),
                        queued.getKey(),
                        job.memory().queuedFor().getOrDefault(queued.getKey(), ""))
                    .strip()))
        .toList();
  }

  private void survey(Node node) {
    if (node.status() == Node.Status.DOWN) {
      found.add(Problem.ofNode(Kind.NODE_DOWN, node, "is down: its heartbeats have stopped"));
      return;
    }
    node.diskProblem()
        .ifPresent(why -> found.add(Problem.ofNode(Kind.DISK_FULL, node, "takes no work: " + why)));
    node.whyConsulIsUnserved()
        .ifPresent(why ->
            found.add(Problem.ofNode(Kind.CONSUL, node, "cannot register services: " + why)));
  }

  private void survey(Surveyed surveyed) {
    JobState state = surveyed.state();
    Job job = state.current().job();
    if (job.stop()) {
      return;
    }
    if (job.isParent()) {
      parents.add(state.key());
    } else if (!job.parentId().isEmpty() && state.status() == JobState.Status.DEAD) {
      lastRuns.merge(
          new JobKey(job.namespace(), job.parentId()),
          state,
          BinaryOperator.maxBy(Comparator.comparing(each -> each.current().submittedAt())));
      return;
    }
    Instant launch = surveyed.nextLaunch();
    if (launch != null && now.isAfter(launch.plus(LATE_LAUNCH))) {
      found.add(
          Problem.ofGroup(
              Kind.LAUNCH_OVERDUE,
              state.key(),
              "",
              "The launch of %s has not been made. If a quota refuses it, the audit trail says so."
                  .formatted(launch)));
    }
    found.addAll(ofInstances(state));
    found.addAll(unplaced(state));
    ofDeployment(state).ifPresent(found::add);
    state.memory().waits().stream()
        .filter(TurnWait::stalled)
        .forEach(wait -> found.add(stalled(state.key(), wait)));
    if (job.type().runsToCompletion()) {
      state.allocations().stream()
          .sorted(BY_SLOT)
          .forEach(allocation -> holdsUpDrain(allocation).ifPresent(found::add));
    }
  }

  private List<Problem> ofInstances(JobState state) {
    return state.allocations().stream()
        .map(allocation -> Map.entry(allocation, new InstanceProblems(allocation).present(now)))
        .filter(instance -> !instance.getValue().isEmpty())
        .sorted(Map.Entry.comparingByKey(BY_SLOT))
        .flatMap(instance -> instance.getValue().stream())
        .toList();
  }

  /** Earlier runs are history: a failure is a problem until a later run has succeeded. */
  private void surveyLastRun(JobKey parent, JobState run) {
    if (parents.contains(parent) && run.hasFailed()) {
      Problem why =
          run.allocations().stream()
              .sorted(BY_SLOT)
              .filter(each -> each.holdsSlot() && each.report().fellShort())
              .map(each -> new InstanceProblems(each).diagnose().getFirst())
              .findFirst()
              .orElseThrow();
      found.add(
          Copy.with(
              why.as(Kind.RUN_FAILED, "Its last run, %s, failed.".formatted(run.key().id())),
              Problem::job,
              parent));
    }
  }

  private static Optional<Problem> ofDeployment(JobState state) {
    Deployment deployment = state.deployment();
    if (deployment == null) {
      return Optional.empty();
    }
    long version = deployment.version();
    if (deployment.status() == Deployment.Status.FAILED && state.memory().halted()) {
      String lead =
          "Version %d is not live. %s"
              .formatted(version, Problem.sentence(deployment.description()));
      return Optional.of(
          deployment.causes().stream()
              .findFirst()
              .map(cause ->
                  Copy.with(
                      cause.as(Kind.DEPLOYMENT_FAILED, lead), Problem::deployment, deployment.id()))
              .orElseGet(() -> Problem.ofDeployment(Kind.DEPLOYMENT_FAILED, deployment, lead)));
    }
    if (deployment.status() == Deployment.Status.PAUSED) {
      return Optional.of(
          Problem.ofDeployment(
              Kind.PAUSED, deployment, "Version %d is half rolled out.".formatted(version)));
    }
    return Optional.of(deployment)
        .filter(Deployment::waitsForOperator)
        .map(waiting ->
            Problem.ofDeployment(
                Kind.PROMOTION,
                waiting,
                "The canaries of version %d are healthy.".formatted(version)));
  }

  private Problem stalled(JobKey job, TurnWait wait) {
    Problem stalled = Problem.ofGroup(Kind.STALLED, job, wait.group(), wait.describe());
    return Optional.ofNullable(wait.reason().node())
        .filter(_ -> wait.reason().kind() == Reason.Kind.NODE_DRAINING)
        .map(nodes::get)
        .map(node ->
            Copy.with(
                stalled.as(Kind.STALLED, drainOf(node) + " cannot go on."),
                Problem::node,
                node.id()))
        .orElse(stalled);
  }

  private Optional<Problem> holdsUpDrain(Allocation batch) {
    return Optional.ofNullable(nodes.get(batch.node()))
        .filter(node ->
            batch.live()
                && node.drain() != null
                && node.drain().forceAt() == null
                && now.isAfter(node.drain().startedAt().plus(LONG_DRAIN)))
        .map(node ->
            Problem.ofTask(
                Kind.STALLED,
                batch,
                "",
                drainOf(node) + " has no deadline, and waits for it to finish."));
  }

  private static String drainOf(Node node) {
    return "The drain of node \"%s\"".formatted(node.profile().name());
  }
}
