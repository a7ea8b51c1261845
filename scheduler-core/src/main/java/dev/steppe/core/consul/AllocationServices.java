package dev.steppe.core.consul;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.Report.ProbeResult;
import dev.steppe.core.cluster.Report.Verdict;
import dev.steppe.core.cluster.ServiceHealth;
import dev.steppe.core.cluster.ServiceHealth.FailingCheck;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.core.consul.Observation.CheckState;
import dev.steppe.core.consul.Observation.Entry;
import dev.steppe.core.consul.Observation.State;
import dev.steppe.core.service.CheckInstance;
import dev.steppe.core.service.ServiceInstance;
import dev.steppe.core.service.Services;
import dev.steppe.jobspec.diff.SecretMasking;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Lifecycle;
import dev.steppe.jobspec.job.Task;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One allocation's services as the servers see them: what to ask of Consul, and how they stand. */
public final class AllocationServices {
  private final Job job;
  private final Allocation allocation;
  private final Node node;
  private final List<ServiceInstance> declared;
  private final List<ServiceInstance> due;
  private final Map<String, String> withheld;

  /** The job is the expanded one, at the version that the allocation is wanted at. */
  public AllocationServices(UUID cluster, Job job, Allocation allocation, Node node) {
    this(cluster, job, allocation, node, _ -> Map.of());
  }

  /**
   * {@code withhold} gives the IDs of the instances that must not be registered, each with its
   * reason.
   */
  public AllocationServices(
      UUID cluster,
      Job job,
      Allocation allocation,
      Node node,
      Function<List<ServiceInstance>, Map<String, String>> withhold) {
    this.job = job;
    this.allocation = allocation;
    this.node = node;
    declared =
        Services.mayServe(allocation) ? Services.of(cluster, job, allocation, node) : List.of();
    withheld = new HashMap<>(withhold.apply(declared));
    declared.stream()
        .filter(one -> one.name().contains("${"))
        .forEach(one ->
            withheld.put(
                one.id(),
                "The service's name \"%s\" has a reference that names nothing here"
                    .formatted(one.name())));
    due =
        declared.stream()
            .filter(one ->
                !withheld.containsKey(one.id()) && Services.isDue(one, job, allocation, node))
            .toList();
  }

  /** Every instance of both providers, unless the allocation will never serve again. */
  public List<ServiceInstance> declared() {
    return declared;
  }

  /** The instances of both providers that should be registered now. */
  public List<ServiceInstance> due() {
    return due;
  }

  public DesiredServices desired() {
    List<ServiceInstance> services = due.stream().filter(ServiceInstance::inConsul).toList();
    Map<String, ProbeResult> probes = new TreeMap<>();
    for (ServiceInstance service : services) {
      for (CheckInstance check : service.checks()) {
        probe(check).ifPresent(result -> probes.put(check.id(), result));
      }
    }
    List<String> resting =
        declared.stream()
            .filter(one -> one.inConsul() && !due.contains(one))
            .map(ServiceInstance::id)
            .toList();
    return new DesiredServices(services, resting, probes);
  }

  /**
   * Sums up Consul's view and the node's own probes. Times come from the evidence, never from a
   * clock, so a version that leaves the checks alone is as healthy as its predecessor at once.
   */
  public ServiceHealth health(Observation seen) {
    ServiceHealth before = allocation.services();
    DesiredServices desired = desired();
    boolean applied =
        seen.applied().equals(desired.digest())
            || (desired.services().isEmpty()
                && before.registeredBy().isEmpty()
                && seen.entries().stream().noneMatch(entry -> entry.state().inConsul()));

    // Until the worker has answered, a registration may be on its way.
    List<String> registeredBy = new ArrayList<>(applied ? List.of() : before.registeredBy());
    List<String> errors = seen.errors();
    if (node.profile().consulAddress() != null) {
      desired.services().forEach(service -> registeredBy.add(service.task()));
    } else if (!desired.services().isEmpty()) {
      errors = List.of("Node \"%s\" has no Consul agent".formatted(node.profile().name()));
    }
    errors =
        Stream.concat(errors.stream(), withheld.values().stream().distinct().sorted()).toList();
    seen.entries().stream()
        .filter(entry -> entry.state().inConsul())
        .forEach(entry -> registeredBy.add(entry.task()));

    boolean allUp =
        Services.mayServe(allocation)
            && declared.stream().allMatch(one -> due.contains(one) || comesAndGoes(one.task()));
    if (applied && allUp) {
      Instant since = latest(due.stream().map(one -> passingSince(one, seen))).orElse(null);
      boolean critical = !due.isEmpty() && due.stream().allMatch(one -> isCritical(one, seen));
      return new ServiceHealth(
          allocation.intent().version(),
          since,
          registeredBy,
          errors,
          critical,
          looksLikeCanary(job, allocation),
          failing(seen));
    }
    Instant still = allUp && nothingFails(seen) ? before.passingSince() : null;
    return new ServiceHealth(
        before.version(), still, registeredBy, errors, false, before.asCanary(), failing(seen));
  }

  /** Whether its registrations differ from those that it would have once promoted. */
  public static boolean looksLikeCanary(Job job, Allocation allocation) {
    return allocation.intent().role() == Intent.Role.CANARY
        && job.group(allocation.group()).stream()
            .flatMap(group -> group.allServices().stream())
            .anyMatch(
                service -> !service.canaryTags().isEmpty() || !service.canaryMeta().isEmpty());
  }

  private List<FailingCheck> failing(Observation seen) {
    List<FailingCheck> failing = new ArrayList<>();
    for (ServiceInstance service : due) {
      for (CheckInstance check : service.checks()) {
        failure(service, check, seen)
            .ifPresent(result ->
                failing.add(
                    new FailingCheck(
                        service.name(),
                        check.name(),
                        service.task(),
                        result.verdict(),
                        SecretMasking.scrub(result.output()))));
      }
    }
    return failing;
  }

  /**
   * Consul's word counts where it has one. If the node's probe agrees, its output is the fresher.
   */
  private Optional<ProbeResult> failure(
      ServiceInstance service, CheckInstance check, Observation seen) {
    Predicate<ProbeResult> fails = result -> !check.onUpdate().accepts(result.verdict());
    Optional<ProbeResult> onNode = probe(check).filter(fails);
    if (!service.inConsul() || !seen.reachable()) {
      return onNode;
    }
    Optional<CheckState> held = seen.entry(service.id()).flatMap(entry -> entry.check(check.id()));
    if (held.filter(CheckState::carried).isPresent() && onNode.isPresent()) {
      return onNode;
    }
    // One that has no output has only its initial status.
    return held.map(CheckState::asResult)
        .filter(fails)
        .map(onNode::orElse)
        .filter(result -> onNode.isPresent() || !result.output().isEmpty());
  }

  /** Only by evidence: what cannot be seen may be serving. */
  private boolean isCritical(ServiceInstance service, Observation seen) {
    Stream<Report.Verdict> verdicts =
        service.inConsul()
            ? seen.entry(service.id()).filter(_ -> seen.reachable()).stream()
                .flatMap(entry -> entry.checks().stream())
                .map(CheckState::status)
            : service.checks().stream()
                .filter(check -> check.onUpdate() != CheckInstance.OnUpdate.IGNORE)
                .flatMap(check -> probe(check).stream())
                .map(ProbeResult::verdict);
    return verdicts.anyMatch(Report.Verdict.CRITICAL::equals);
  }

  /** Whether the task is a short-lived hook, so that its absence is no failure. */
  private boolean comesAndGoes(String task) {
    return job.group(allocation.group())
        .flatMap(group -> group.task(task))
        .map(Task::lifecycle)
        .filter(lifecycle -> !lifecycle.sidecar() || lifecycle.hook() == Lifecycle.Hook.POSTSTOP)
        .isPresent();
  }

  private static boolean nothingFails(Observation seen) {
    return seen.reachable()
        && seen.entries().stream()
            .flatMap(entry -> entry.checks().stream())
            .allMatch(check -> check.status() == Verdict.PASSING);
  }

  private Optional<Instant> passingSince(ServiceInstance service, Observation seen) {
    Stream<CheckInstance> counted =
        service.checks().stream()
            .filter(check -> check.onUpdate() != CheckInstance.OnUpdate.IGNORE);
    if (!service.inConsul()) {
      return latest(
          Stream.concat(Stream.of(startOf(service)), counted.map(this::probePassesSince)));
    }
    return seen.entry(service.id())
        .filter(entry -> seen.reachable() && entry.state() == State.REGISTERED)
        .flatMap(entry ->
            latest(
                Stream.concat(
                    Stream.of(Optional.of(entry.since())),
                    counted.map(check -> passesSince(check, entry)))));
  }

  private Optional<Instant> passesSince(CheckInstance check, Entry entry) {
    Optional<CheckState> state =
        entry
            .check(check.id())
            .filter(held -> held.definitionHash().equals(check.definitionHash()))
            .filter(held -> check.onUpdate().accepts(held.status()));
    Optional<Instant> inConsul = state.map(CheckState::since);
    // Consul keeps a status across an edit, so there only the node's probe speaks for the new one.
    return state.filter(CheckState::carried).isPresent() && CheckEdits.needsProbe(check)
        ? latest(Stream.of(inConsul, probePassesSince(check)))
        : inConsul;
  }

  private Optional<Instant> probePassesSince(CheckInstance check) {
    return probe(check)
        .filter(result -> check.onUpdate().accepts(result.verdict()))
        .map(ProbeResult::since);
  }

  private Optional<ProbeResult> probe(CheckInstance check) {
    return check.resultIn(allocation.report().checks());
  }

  private Optional<Instant> startOf(ServiceInstance service) {
    TaskState task = allocation.report().tasks().get(service.task());
    return Optional.of(
        task == null || task.startedAt() == null ? allocation.createdAt() : task.startedAt());
  }

  /** The latest of the times, or none if any is missing. */
  private Optional<Instant> latest(Stream<Optional<Instant>> times) {
    List<Optional<Instant>> all = times.toList();
    return all.stream().anyMatch(Optional::isEmpty)
        ? Optional.empty()
        : Stream.concat(Stream.of(allocation.createdAt()), all.stream().flatMap(Optional::stream))
            .max(Comparator.naturalOrder());
  }
}
