package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Health;
import dev.steppe.core.cluster.Health.Cause;
import dev.steppe.core.cluster.Health.Verdict;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Intent.Attempt;
import dev.steppe.core.cluster.Intent.Event;
import dev.steppe.core.cluster.Intent.Presence;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.Intent.Vacancy;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.ServiceHealth;
import dev.steppe.core.cluster.TurnWait;
import dev.steppe.core.cluster.Upkeep;
import dev.steppe.core.placement.Obstacle;
import dev.steppe.core.placement.Placement;
import dev.steppe.core.placement.PlacementFailure;
import dev.steppe.core.placement.PlacementRequest;
import dev.steppe.core.placement.Placer;
import dev.steppe.jobspec.job.Effect;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Reschedule;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries out one pass's choices: asks the placer, writes the intents and records the actions. */
final class AllocationChanges {

  /** A place for one instance. In a system job the node tells it from the others, not the index. */
  record SlotKey(String group, Role role, int slot, @Nullable UUID node) {}

  private final WorkingState state;
  private final Map<String, Set<SlotKey>> waiting = new TreeMap<>();
  private final Map<String, PlacementFailure> nowhere = new TreeMap<>();
  private final Map<SlotKey, PlacementRequest> refused = new LinkedHashMap<>();
  private final Map<String, Map<Node, List<Obstacle>>> overQuota = new TreeMap<>();
  private final Charges charges;
  private final List<TurnWait> waits = new ArrayList<>();
  private @Nullable Placer placer;
  private @Nullable Map<UUID, List<Allocation>> lostByNode;

  AllocationChanges(WorkingState state) {
    this.state = state;
    this.charges = new Charges(state, this);
  }

  /** Fills a slot that has no holder. If there is no room, it waits. */
  void place(SlotKey slot, long version, Reason reason) {
    UUID node = slot.node();
    List<Obstacle> quota = node == null ? List.of() : charges.againstSpreading(slot.group(), node);
    if (node != null && !quota.isEmpty()) {
      overQuota
          .computeIfAbsent(slot.group(), _ -> new LinkedHashMap<>())
          .put(state.node(node).orElseThrow(), quota);
      return;
    }
    PlacementRequest request = request(slot, version);
    if (placer().place(request) instanceof Placement.Placed placed) {
      charges.spreadTo(slot.group(), placed.node());
      Intent intent = intentFor(slot, version, placed, reason);
      state.record(new Action.Place(create(request, slot, placed, null, intent), reason));
    } else {
      refused.put(slot, request);
      queue(slot);
    }
  }

  /** Gives a holder's slot to a new allocation, if there is room. Otherwise nothing changes. */
  boolean replace(Allocation holder, long version, Reason reason) {
    // A turn lasts until its slot is healthy, however many allocations that takes.
    Reason turn = version == holder.intent().version() ? holder.intent().upkeep().turn() : null;
    return replace(holder, slotOf(holder), version, reason, turn);
  }

  /** As {@link #replace}, and onto the target if there is one. */
  boolean replaceInTurn(Disruption disruption, @Nullable UUID target) {
    SlotKey held = slotOf(disruption.holder());
    var slot =
        new SlotKey(
            held.group(), disruption.role(), held.slot(), target == null ? held.node() : target);
    return replace(
        disruption.holder(), slot, disruption.version(), disruption.reason(), disruption.reason());
  }

  /** Starts an extra instance to take over from a holder, or says why there is no room for one. */
  Optional<PlacementFailure> surge(
      Allocation holder, long version, Reason reason, @Nullable UUID target) {
    var slot = new SlotKey(holder.group(), Role.INCOMING, holder.slot(), target);
    PlacementRequest request = request(slot, version).beside(holder);
    return switch (placer().place(request)) {
      case PlacementFailure failure -> Optional.of(failure);
      case Placement.Placed placed -> {
        Allocation outgoing = state.put(holder, holder.intent().withNext(request.allocation()));
        Intent intent =
            intentFor(slot, version, placed, reason).withUpkeep(Upkeep.NONE.withTurn(reason));
        state.record(
            new Action.Surge(create(request, slot, placed, holder.id(), intent), outgoing, reason));
        yield Optional.empty();
      }
    };
  }

  private boolean replace(
      Allocation holder, SlotKey slot, long version, Reason reason, @Nullable Reason turn) {
    // A disconnected allocation may yet come back, so it is neither stopped nor inherited from.
    boolean stays = reason.kind() == Reason.Kind.NODE_DISCONNECTED;
    PlacementRequest request =
        hinted(request(slot, version), holder).replacing(stays ? null : holder);
    if (!(placer().place(request) instanceof Placement.Placed placed)) {
      refused.putIfAbsent(slotOf(holder), request);
      return false;
    }
    Intent old = holder.intent().withHoldsSlot(false).withNext(request.allocation());
    Allocation replaced =
        state.put(holder, stays ? old : AllocationStops.stopped(old, reason, state.now()));
    Intent intent =
        intentFor(slot, version, placed, reason)
            .withReschedules(attempts(holder, version, reason))
            .withUpkeep(Upkeep.NONE.withTurn(state.type().runsToCompletion() ? null : turn));
    Allocation created = create(request, slot, placed, holder.id(), intent);
    state.record(
        holder.live() && !stays
            ? new Action.Replace(created, replaced, reason)
            : new Action.Place(created, reason));
    return true;
  }

  void updateInPlace(Allocation holder, long version, VersionDiff diff) {
    boolean gated = diff.has(Effect.HEALTH_GATED) && !state.type().runsToCompletion();
    Intent intent =
        holder.intent().withVersion(version).withDeployment(deploymentFor(holder.group(), version));
    Health health = intent.health();
    if (gated) {
      intent =
          intent
              .withHealth(Health.pending(Cause.EDITED, state.now()))
              .withUpkeep(intent.upkeep().withTurn(diff.reason()));
    } else if (health.verdict() == Verdict.PENDING || health.verdict() == Verdict.UNHEALTHY) {
      Cause cause = health.verdict() == Verdict.PENDING ? health.cause() : Cause.STARTED;
      intent = intent.withHealth(Health.pending(cause, state.now()));
    }
    if (diff.onlyRelabels()) {
      state.record(new Action.Relabel(state.put(holder, intent), Reason.of(Reason.Kind.UNCHANGED)));
    } else {
      Reason reason = diff.reason();
      Allocation updated = state.put(holder, intent.after(Event.Kind.UPDATED, reason, state.now()));
      state.record(new Action.UpdateInPlace(updated, gated, reason));
    }
  }

  void retire(Allocation allocation, Reason reason) {
    release(allocation);
    AllocationStops.retire(state, allocation, reason);
  }

  /** Stops a holder for whose replacement there is no room yet. */
  void vacate(Allocation holder, Reason reason) {
    release(holder);
    AllocationStops.vacate(state, holder, new Vacancy(reason, state.now(), state.now()));
  }

  /** Notes that a holder's replacement waits for room. */
  void queue(Allocation holder) {
    queue(slotOf(holder));
  }

  /** Notes that a system job's group, which has no instance, qualifies for no node at all. */
  void queueForAnyNode(String group, long version) {
    nowhere.put(group, placer().explain(job(version), group(version, group)));
  }

  /** How many of a group's slots have been found to be empty, with no room to fill them. */
  long unfilled(String group) {
    Set<SlotKey> atWork =
        state.holders(group, Role.REGULAR).stream()
            .filter(Slots::isAtWork)
            .map(this::slotOf)
            .collect(Collectors.toSet());
    return state.type().runsOnEveryNode()
        ? 0
        : waiting.getOrDefault(group, Set.of()).stream()
            .filter(slot -> slot.role() == Role.REGULAR && !atWork.contains(slot))
            .count();
  }

  void note(TurnWait wait) {
    waits.add(wait);
  }

  List<TurnWait> waits() {
    return waits;
  }

  boolean stillFits(Allocation holder, long version) {
    return placer().againstStaying(job(version), group(version, holder.group()), holder).isEmpty();
  }

  boolean lacksOnlyResources(Allocation neighbour, long version) {
    return placer()
        .lacksOnlyResources(job(version), group(version, neighbour.group()), neighbour.node());
  }

  long score(Allocation allocation) {
    Job job = job(allocation.intent().version());
    return placer().score(job, state.groupOf(allocation), allocation.node());
  }

  List<Node> feasibleNodes(String group, long version) {
    return placer().feasibleNodes(job(version), group(version, group));
  }

  Map<String, Outcome.Unplaced> unplaced() {
    Map<String, Outcome.Unplaced> unplaced = new TreeMap<>();
    nowhere.forEach((group, failure) -> unplaced.put(group, new Outcome.Unplaced(1, failure)));
    if (!waiting.isEmpty()) {
      for (PlacementFailure failure : placer().failures()) {
        Set<SlotKey> slots = waiting.get(failure.group());
        if (slots != null) {
          unplaced.put(failure.group(), new Outcome.Unplaced(slots.size(), failure));
        }
      }
    }
    overQuota.forEach((group, nodes) ->
        unplaced.merge(
            group,
            new Outcome.Unplaced(nodes.size(), PlacementFailure.of(group, nodes)),
            (lackRoom, lackQuota) ->
                new Outcome.Unplaced(lackRoom.count() + lackQuota.count(), lackQuota.failure())));
    return unplaced;
  }

  /**
   * What was asked in vain for the slots that wait for room. An extra instance is never among them.
   */
  List<PlacementRequest> homeless() {
    return refused.entrySet().stream()
        .filter(
            each -> waiting.getOrDefault(each.getKey().group(), Set.of()).contains(each.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  private void queue(SlotKey slot) {
    waiting.computeIfAbsent(slot.group(), _ -> new HashSet<>()).add(slot);
  }

  private SlotKey slotOf(Allocation holder) {
    UUID node = state.type().runsOnEveryNode() ? holder.node() : null;
    return new SlotKey(holder.group(), holder.intent().role(), holder.slot(), node);
  }

  private PlacementRequest request(SlotKey slot, long version) {
    return PlacementRequest.of(state.newId(), job(version), group(version, slot.group()))
        .inSlot(slot.slot())
        .on(slot.node());
  }

  /** A failed instance shuns the nodes that it failed on; a sticky one otherwise stays put. */
  private PlacementRequest hinted(PlacementRequest request, Allocation holder) {
    if (holder.report().status() != Report.Status.FAILED) {
      return request.group().ephemeralDisk().isHandedOn()
          ? request.preferring(holder.node())
          : request;
    }
    Set<UUID> failedOn = new HashSet<>(Set.of(holder.node()));
    holder.intent().reschedules().forEach(attempt -> failedOn.add(attempt.node()));
    return request.avoiding(failedOn);
  }

  /** Only a new version starts the count of a slot's failures afresh. */
  private List<Attempt> attempts(Allocation holder, long version, Reason reason) {
    Intent intent = holder.intent();
    if (version != intent.version()) {
      return List.of();
    }
    Vacancy vacancy = intent.vacancy();
    Reschedule policy = state.groupOf(holder).reschedule();
    return reason.kind() == Reason.Kind.FAILED && vacancy != null && policy != null
        ? RescheduleBackoff.withAttempt(holder, vacancy.since(), policy, state.now())
        : intent.reschedules();
  }

  private Intent intentFor(SlotKey slot, long version, Placement.Placed placed, Reason reason) {
    return Intent.run(version, slot.role(), placed.grant())
        .withStartAfter(startAfter(slot, placed))
        .withDeployment(deploymentFor(slot.group(), version))
        .withHealth(
            state.type().runsToCompletion()
                ? Health.UNWATCHED
                : Health.pending(Cause.STARTED, state.now()))
        .after(Event.Kind.PLACED, reason, state.now());
  }

  /** A node that returns may still be running what was given up as lost, on the same ports. */
  private List<UUID> startAfter(SlotKey slot, Placement.Placed placed) {
    if (lostByNode == null) {
      lostByNode =
          state
              .allocations(each ->
                  each.intent().presence() == Presence.LOST && !each.report().status().ended())
              .stream()
              .sorted(Slots.IN_ORDER)
              .collect(Collectors.groupingBy(Allocation::node));
    }

    Stream<UUID> lost =
        lostByNode.getOrDefault(placed.node(), List.of()).stream()
            .filter(each -> each.group().equals(slot.group()))
            .map(Allocation::id);
    return Stream.concat(placed.startAfter().stream(), lost).distinct().toList();
  }

  private Allocation create(
      PlacementRequest request,
      SlotKey slot,
      Placement.Placed placed,
      @Nullable UUID previous,
      Intent intent) {
    return state.add(
        new Allocation(
            request.allocation(),
            state.key(),
            slot.group(),
            slot.slot(),
            placed.node(),
            state.now(),
            previous,
            intent,
            Report.NONE,
            ServiceHealth.NONE));
  }

  private @Nullable UUID deploymentFor(String group, long version) {
    return state
        .activeDeployment()
        .filter(deployment -> deployment.version() == version)
        .filter(deployment -> deployment.groups().containsKey(group))
        .map(Deployment::id)
        .orElse(null);
  }

  private Job job(long version) {
    return state.version(version).expanded();
  }

  private TaskGroup group(long version, String name) {
    return job(version).group(name).orElseThrow();
  }

  /** A placer that is made later reads the stop from the working state. */
  void release(Allocation allocation) {
    if (placer != null) {
      placer.release(allocation);
    }
  }

  private Placer placer() {
    if (placer == null) {
      placer = state.newPlacer();
    }
    return placer;
  }
}
