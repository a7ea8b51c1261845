package dev.steppe.core.plan;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.plan.ConsulEffect.Kind;
import dev.steppe.core.schedule.Action;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.core.service.ServiceChange;
import dev.steppe.core.service.ServiceInstance;
import dev.steppe.core.service.ServiceVariables;
import dev.steppe.core.service.Services;
import dev.steppe.jobspec.diff.SecretMasking;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sums up what a rollout's actions do to the registrations in Consul. */
final class ConsulEffectsBuilder {

  /** The cluster's ID only goes into service IDs, which a plan compares but does not show. */
  private static final UUID ANY_CLUSTER = new UUID(0, 0);

  private static final int MAX_DETAILS = 20;

  private record Subject(String group, String service, Kind kind) {}

  private static final class Sum {
    private final SortedSet<String> details = new TreeSet<>();
    private int instances;
  }

  private final Fleet fleet;
  private final Supplier<Map<UUID, Map<String, List<String>>>> readOutsideTags;
  private @Nullable Map<UUID, Map<String, List<String>>> outsideTags;
  private final Map<Long, JobVersion> versions = new HashMap<>();

  private final Map<UUID, Allocation> latest = new HashMap<>();
  private final SortedMap<Subject, Sum> sums =
      new TreeMap<>(
          Comparator.comparing(Subject::group)
              .thenComparing(Subject::service)
              .thenComparing(Subject::kind));

  ConsulEffectsBuilder(
      @Nullable JobState before,
      Fleet fleet,
      Supplier<Map<UUID, Map<String, List<String>>>> outsideTags) {
    this.fleet = fleet;
    this.readOutsideTags = outsideTags;
    if (before != null) {
      versions.putAll(before.versions());
      before.allocations().forEach(allocation -> latest.put(allocation.id(), allocation));
    }
  }

  void record(Outcome outcome) {
    outcome.state().versions().forEach(versions::putIfAbsent);
    for (Action action : outcome.actions()) {
      Allocation after = action.allocation();
      Allocation before = latest.put(after.id(), after);
      switch (action) {
        case Action.Place _ -> arrive(after);
        case Action.Replace replace -> {
          leave(replace.replaced(), true);
          arrive(after);
        }
        case Action.Surge surge -> {
          leave(surge.outgoing(), true);
          arrive(after);
        }
        case Action.Stop stop -> leave(after, isSucceeded(stop.reason()));
        case Action.UpdateInPlace _, Action.Promote _ ->
            edit(before == null ? after : before, after);
        case Action.Restart _ -> {
          leave(after, false);
          arrive(after);
        }
        case Action.Relabel _, Action.HandOver _, Action.SkipSurge _ -> {}
      }
    }
  }

  List<ConsulEffect> effects() {
    List<ConsulEffect> effects = new ArrayList<>();
    sums.forEach((subject, sum) -> {
      List<String> details = new ArrayList<>(sum.details.stream().limit(MAX_DETAILS).toList());
      if (sum.details.size() > MAX_DETAILS) {
        details.add("and " + (sum.details.size() - MAX_DETAILS) + " more");
      }
      effects.add(
          new ConsulEffect(
              subject.kind(), subject.group(), subject.service(), sum.instances, details));
    });
    return effects;
  }

  private void arrive(Allocation allocation) {
    inConsul(allocation).forEach(each -> add(Kind.REGISTER, allocation, each.name(), List.of()));
  }

  private void leave(Allocation allocation, boolean succeeded) {
    inConsul(allocation).forEach(each -> add(Kind.DEREGISTER, allocation, each.name(), List.of()));
    if (succeeded) {
      loseOutsideTags(allocation, List.of());
    }
  }

  private void loseOutsideTags(Allocation allocation, List<ServiceInstance> staying) {
    if (outsideTags == null) {
      outsideTags = readOutsideTags.get();
    }
    outsideTags
        .getOrDefault(allocation.id(), Map.of())
        .forEach((service, tags) -> {
          if (!tags.isEmpty() && staying.stream().noneMatch(one -> one.name().equals(service))) {
            add(Kind.LOSE_OUTSIDE_TAGS, allocation, service, tags);
          }
        });
  }

  private void edit(Allocation before, Allocation after) {
    List<ServiceInstance> next = inConsul(after);
    List<ServiceChange> changes = ServiceChange.between(inConsul(before), next);
    // A service that leaves as another arrives has most likely been renamed.
    if (changes.stream().anyMatch(change -> change.kind() == ServiceChange.Kind.REGISTER)) {
      loseOutsideTags(after, next);
    }
    for (ServiceChange change : changes) {
      String service = change.service().name();
      switch (change.kind()) {
        case REGISTER -> add(Kind.REGISTER, after, service, List.of());
        case DEREGISTER -> add(Kind.DEREGISTER, after, service, List.of());
        case UPDATE -> add(Kind.UPDATE, after, service, details(change));
      }
    }
  }

  private List<ServiceInstance> inConsul(Allocation allocation) {
    JobVersion version = versions.get(allocation.intent().version());
    if (version == null) {
      return List.of();
    }
    // Whoever may only plan could otherwise read a check's token, by planning it as a tag.
    Allocation shown = ServiceVariables.concealed(allocation);
    return fleet.node(allocation.node()).stream()
        .flatMap(node -> Services.of(ANY_CLUSTER, version.expanded(), shown, node).stream())
        .filter(ServiceInstance::inConsul)
        .toList();
  }

  private void add(Kind kind, Allocation allocation, String service, Collection<String> details) {
    Sum sum = sums.computeIfAbsent(new Subject(allocation.group(), service, kind), _ -> new Sum());
    sum.instances++;
    sum.details.addAll(details);
  }

  /** Whether another instance takes the place of one that stops for this reason. */
  private static boolean isSucceeded(Reason reason) {
    return switch (reason.kind()) {
      case SCALED_DOWN, GROUP_REMOVED, JOB_STOPPED -> false;
      default -> true;
    };
  }

  private static List<String> details(ServiceChange change) {
    List<String> details = new ArrayList<>();
    change.tagsAdded().forEach(tag -> details.add("add tag " + SecretMasking.scrub(tag)));
    change.tagsRemoved().forEach(tag -> details.add("remove tag " + SecretMasking.scrub(tag)));
    change.fields().forEach(field -> details.add("change " + field));
    change.checksAdded().forEach(check -> details.add("add check " + check));
    change.checksEdited().forEach(check -> details.add("change check " + check));
    change.checksRemoved().forEach(check -> details.add("remove check " + check));
    return details;
  }
}
