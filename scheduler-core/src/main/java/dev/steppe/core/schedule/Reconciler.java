package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.Intent.Vacancy;
import dev.steppe.core.cluster.JobMemory.Promoted;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.schedule.Moves.Seat;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** One pass that brings a job's allocations closer to what its groups should run. */
final class Reconciler {

  private final WorkingState draft;
  private final Moves moves;

  Reconciler(WorkingState draft, Moves moves) {
    this.draft = draft;
    this.moves = moves;
  }

  /** Stops come first, in every group, as they make room. */
  void reconcile() {
    List<Allocation> unwanted =
        draft.allocations(
            each -> (each.holdsSlot() || each.live()) && whyUnwanted(each).isPresent());
    for (Allocation allocation : unwanted.stream().sorted(Slots.IN_ORDER).toList()) {
      whyUnwanted(allocation).ifPresent(reason -> moves.retire(allocation, reason));
    }
    draft.promoted().forEach(this::reconcile);
  }

  private Optional<Reason> whyUnwanted(Allocation allocation) {
    Promoted promoted = draft.promoted().get(allocation.group());
    if (promoted == null) {
      boolean stopped = draft.current().job().stop();
      return Optional.of(Reason.of(stopped ? Reason.Kind.JOB_STOPPED : Reason.Kind.GROUP_REMOVED));
    }
    if (allocation.intent().role() == Role.CANARY) {
      return allocation.slot() < desiredCanaries(allocation.group())
          ? Optional.empty()
          : Optional.of(Reason.of(Reason.Kind.DEPLOYMENT_ENDED));
    }
    return allocation.slot() < promoted.count()
        ? Optional.empty()
        : Optional.of(Reason.of(Reason.Kind.SCALED_DOWN));
  }

  private void reconcile(String group, Promoted promoted) {
    boolean everyNode = draft.type().runsOnEveryNode();
    if (everyNode) {
      new NodeCover(draft, moves, group, promoted).reconcile();
    } else {
      fillNewSlots(group, promoted);
    }
    if (promoted.version() == draft.current().number() && !draft.halted() && !draft.paused()) {
      new Rollout(draft, moves, group).advance();
    }
    refill(group, Role.REGULAR);
    if (desiredCanaries(group) > 0) {
      placeCanaries(group, promoted);
      refill(group, Role.CANARY);
    }
    if (!everyNode && draft.anyNodeDrains()) {
      for (Role role : Role.values()) {
        new Migration(draft, moves, group, role).advance();
      }
    }
  }

  private void fillNewSlots(String group, Promoted promoted) {
    if (draft.paused() && promoted.version() == draft.current().number()) {
      return;
    }
    Reason reason = Reason.of(promoted.scaledUp() ? Reason.Kind.SCALED_UP : Reason.Kind.NEW_GROUP);
    fill(group, Role.REGULAR, promoted.count(), promoted.version(), reason);
  }

  private void fill(String group, Role role, int count, long version, Reason reason) {
    BitSet held = new BitSet(count);
    draft.holders(group, role).forEach(holder -> held.set(holder.slot()));
    for (int slot = held.nextClearBit(0); slot < count; slot = held.nextClearBit(slot + 1)) {
      moves.place(new Seat(group, role, slot, null), version, reason);
    }
  }

  /** Like for like: whatever emptied a slot, the replacement has the same role and version. */
  private void refill(String group, Role role) {
    for (Allocation holder : draft.holders(group, role)) {
      Vacancy vacancy = holder.intent().vacancy();
      if (vacancy != null
          && vacancy.refillAt() != null
          && draft.reached(vacancy.refillAt())
          && Slots.mayBeReplaced(draft, holder)
          && !moves.replace(holder, holder.intent().version(), vacancy.reason())) {
        moves.queue(holder);
      }
    }
  }

  /** The canaries of a version that was overtaken carry on, if the newer one leaves them be. */
  private void placeCanaries(String group, Promoted promoted) {
    long version = draft.current().number();
    for (Allocation canary : draft.holders(group, Role.CANARY)) {
      if (canary.intent().version() == version) {
        continue;
      }
      Revision revision = draft.revision(group, canary.intent().version(), version);
      if (Slots.isAtWork(canary)
          && revision.forcesReplacement(canary, each -> moves.stillFits(each, version)).isEmpty()) {
        moves.updateInPlace(canary, version, revision);
      } else {
        moves.retire(canary, Reason.of(Reason.Kind.DEPLOYMENT_ENDED));
      }
    }
    if (!draft.paused() && draft.holders(group, Role.CANARY).size() < desiredCanaries(group)) {
      Reason reason = draft.revision(group, promoted.version(), version).reason();
      fill(group, Role.CANARY, desiredCanaries(group), version, reason);
    }
  }

  private int desiredCanaries(String group) {
    return draft
        .activeDeployment()
        .map(deployment -> deployment.groups().get(group))
        .filter(Deployment.Group::awaitsPromotion)
        .map(Deployment.Group::desiredCanaries)
        .orElse(0);
  }
}
