package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Reason;

/** One thing that a decision does to an instance, with its cause. */
public sealed interface Action {

  /** The allocation acted on, as it stood just after the action. */
  Allocation allocation();

  Reason reason();

  /** Starts an allocation in a slot where nothing runs, or as a canary beside what does. */
  record Place(Allocation allocation, Reason reason) implements Action {}

  /** Stops a live allocation and starts another in its slot: an update, or a migration. */
  record Replace(Allocation allocation, Allocation replaced, Reason reason) implements Action {}

  /** Hands a new version to a live allocation; if {@code gated}, it must prove its health anew. */
  record UpdateInPlace(Allocation allocation, boolean gated, Reason reason) implements Action {}

  /** Gives a new version number to an allocation that is otherwise unchanged. */
  record Relabel(Allocation allocation, Reason reason) implements Action {}

  /** Makes a canary its slot's regular allocation. The old one gets a {@link Stop} of its own. */
  record Promote(Allocation allocation, Reason reason) implements Action {}

  /** Stops a live allocation. */
  record Stop(Allocation allocation, Reason reason) implements Action {}
}
