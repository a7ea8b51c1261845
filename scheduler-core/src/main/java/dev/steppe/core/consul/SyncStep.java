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
      known.ifPresent(entry -> entries.add(leaving(entry, held, view)));
      if (allIn || !superseded.contains(held)) {
        writes.add(departure(held, known.isPresent(), desired));
      }
    }
    entries.addAll(resting(desired, view, last));

    for (ServiceInstance wanted : desired.services()) {
      Entry memory = memory(wanted, predecessor(wanted, superseded, desired), view, last);
      ServiceSync sync = new ServiceSync(wanted, desired.probes(), view, memory);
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

  /** A service that is out for now keeps its entry, and so its outside tags. */
  private static List<Entry> resting(DesiredServices desired, AgentView view, Observation last) {
    return desired.resting().stream()
        .filter(id -> view.service(id).isEmpty())
        .flatMap(id -> last.entry(id).stream())
        .map(entry -> entry.withState(State.ABSENT, view.at()))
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

  /** Keeps the outside edits that are first seen now, for when the service comes back. */
  private static Entry leaving(Entry entry, HeldService held, AgentView view) {
    TagBase base = entry.base();
    List<String> inCatalog = view.catalog().tagsOf(held.id()).orElse(base.agreed());
    return entry
        .withTags(base.bothSides(held.fields().tags(), inCatalog), base)
        .withState(State.LEAVING, view.at());
  }

  /** The namesake whose place a service takes: the one on its port, or else one that moved. */
  private static Optional<HeldService> predecessor(
      ServiceInstance wanted, List<HeldService> superseded, DesiredServices desired) {
    List<Integer> wantedPorts =
        desired.services().stream()
            .filter(one -> one.name().equals(wanted.name()))
            .map(ServiceInstance::port)
            .toList();
    return superseded.stream()
        .filter(held -> held.fields().name().equals(wanted.name()))
        .filter(held ->
            held.fields().port() == wanted.port() || !wantedPorts.contains(held.fields().port()))
        .min(Comparator.comparing(held -> held.fields().port() != wanted.port()));
  }

  /** Until it is in, a service follows the tags of its predecessor. */
  private static Entry memory(
      ServiceInstance wanted, Optional<HeldService> predecessor, AgentView view, Observation last) {
    Entry own = last.entry(wanted.id()).orElseGet(() -> blank(wanted, view));
    return predecessor
        .filter(_ -> own.state() == State.ABSENT && view.service(wanted.id()).isEmpty())
        .flatMap(held -> last.entry(held.id()).map(entry -> leaving(entry, held, view)))
        .map(former -> own.withTags(former.tags(), former.base()))
        .orElse(own);
  }

  private static Entry blank(ServiceInstance wanted, AgentView view) {
    return new Entry(
        wanted.id(),
        wanted.name(),
        wanted.task(),
        State.ABSENT,
        view.at(),
        "",
        view.credential(),
        wanted.tags(),
        TagBase.of(wanted.tags()),
        List.of());
  }
}
