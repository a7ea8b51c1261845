package dev.steppe.core.consul;

import dev.steppe.core.consul.Observation.Entry;
import dev.steppe.core.consul.Observation.State;
import dev.steppe.core.consul.Write.Cause;
import dev.steppe.core.consul.Write.Reason;
import dev.steppe.core.service.ServiceInstance;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * One step towards an allocation's desired registrations. Store the observation, make the writes in
 * order, read the agent again and take the next step, until there are no writes. After a write that
 * fails, skip the rest of that service's.
 */
public record SyncStep(List<Write> writes, Observation observation) {

  public SyncStep {
    writes = List.copyOf(writes);
  }

  public static SyncStep decide(DesiredServices desired, AgentView view, Observation last) {
    List<HeldService> unwanted = unwanted(desired, view);
    List<HeldService> superseded =
        unwanted.stream().filter(held -> !desired.resting().contains(held.id())).toList();
    List<Write> writes = new ArrayList<>();
    List<Entry> entries = new ArrayList<>();
    List<String> waiting = new ArrayList<>();

    // A renamed service leaves only once its successor is in.
    boolean allIn = desired.services().stream().allMatch(one -> view.service(one.id()).isPresent());
    for (HeldService held : unwanted) {
      Optional<Entry> known = last.entry(held.id());
      known.ifPresent(entry -> entries.add(entry.withState(State.LEAVING, view.at())));
      if (allIn || !superseded.contains(held)) {
        writes.add(departure(held, known.isPresent(), desired));
      }
    }
    desired.resting().stream()
        .filter(id -> view.service(id).isEmpty())
        .flatMap(id -> last.entry(id).stream())
        .forEach(entry -> entries.add(entry.withState(State.ABSENT, view.at())));

    for (ServiceInstance wanted : desired.services()) {
      ServiceSync sync =
          new ServiceSync(wanted, desired.probes(), view, memory(wanted, superseded, view, last));
      ServiceSync.Result result =
          view.service(wanted.id())
              .map(sync::update)
              .orElseGet(() -> sync.register(!superseded.isEmpty()));
      if (wanted.proxy() == null || view.service(wanted.proxy().serviceId()).isPresent()) {
        writes.addAll(result.writes());
      }
      entries.add(result.entry());
      result
          .waiting()
          .forEach(why -> waiting.add("Service \"%s\": %s".formatted(wanted.name(), why)));
    }

    // Repairing drift does not undo that this definition has been applied.
    String digest = desired.digest();
    boolean applied =
        (allIn && writes.isEmpty() && waiting.isEmpty()) || digest.equals(last.applied());
    entries.sort(Comparator.comparing(Entry::id));
    return new SyncStep(
        writes, new Observation(applied ? digest : "", true, entries, waiting, List.of()));
  }

  /** Sidecars come first, as one that outlived its service would go on passing. */
  private static List<HeldService> unwanted(DesiredServices desired, AgentView view) {
    List<String> wanted = desired.services().stream().map(ServiceInstance::id).toList();
    return view.services().stream()
        .filter(held -> !wanted.contains(held.id()))
        .sorted(
            Comparator.comparing((HeldService held) -> held.fields().proxy() == null)
                .thenComparing(HeldService::id))
        .toList();
  }

  private static Write departure(HeldService held, boolean known, DesiredServices desired) {
    Reason reason;
    if (!known) {
      reason = new Reason(Cause.ORPHAN, "no allocation accounts for it");
    } else if (desired.resting().contains(held.id())) {
      reason = new Reason(Cause.STOPPED, "its task is stopping or restarting");
    } else if (desired.services().isEmpty()) {
      reason = new Reason(Cause.STOPPED, "its allocation no longer offers it");
    } else {
      reason = new Reason(Cause.JOB_CHANGED, "no longer in the job");
    }
    return new Write.Deregister(held.id(), held.fields().name(), reason);
  }

  /**
   * A service that is new under this ID takes over the outside tags of the namesake that it
   * replaces.
   */
  private static Entry memory(
      ServiceInstance wanted, List<HeldService> superseded, AgentView view, Observation last) {
    Optional<Entry> known = last.entry(wanted.id());
    if (known.isPresent()) {
      return known.get();
    }
    TagBase base =
        superseded.stream()
            .flatMap(held -> last.entry(held.id()).stream())
            .filter(entry -> entry.name().equals(wanted.name()))
            .map(Entry::base)
            .findFirst()
            .orElseGet(() -> TagBase.of(wanted.tags()));
    return new Entry(
        wanted.id(),
        wanted.name(),
        wanted.task(),
        State.ABSENT,
        view.at(),
        "",
        view.credential(),
        wanted.tags(),
        base,
        List.of());
  }
}
