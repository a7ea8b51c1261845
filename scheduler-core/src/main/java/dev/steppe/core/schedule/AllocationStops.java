package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Intent.Desired;
import dev.steppe.core.cluster.Intent.Event;
import dev.steppe.core.cluster.Intent.Vacancy;
import dev.steppe.core.cluster.Reason;
import java.time.Instant;

/** The ways in which an allocation stops being wanted. */
final class AllocationStops {

  private AllocationStops() {}

  /** Stops an allocation, and takes its slot from it. */
  static Allocation retire(WorkingState state, Allocation allocation, Reason reason) {
    return stop(state, allocation, allocation.intent().withHoldsSlot(false), reason);
  }

  /** Stops an allocation but leaves it its slot, so that its replacement can be like it. */
  static Allocation vacate(WorkingState state, Allocation allocation, Vacancy vacancy) {
    return stop(state, allocation, allocation.intent().withVacancy(vacancy), vacancy.reason());
  }

  static Intent stopped(Intent intent, Reason reason, Instant now) {
    return intent.desired() == Desired.STOP
        ? intent
        : intent.withDesired(Desired.STOP).after(Event.Kind.STOPPED, reason, now);
  }

  private static Allocation stop(
      WorkingState state, Allocation allocation, Intent intent, Reason reason) {
    Allocation stopped = state.put(allocation, stopped(intent, reason, state.now()));
    if (allocation.live()) {
      state.record(new Action.Stop(stopped, reason));
    }
    return stopped;
  }
}
