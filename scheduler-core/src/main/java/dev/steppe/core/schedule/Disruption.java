package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.Reason;

/**
 * Something that is wanted of an instance, and would take it out of service for a while.
 *
 * @param limit how many of its group may be out of service, itself included
 * @param version what its slot runs afterwards, in that {@code role}
 */
record Disruption(
    Allocation holder,
    Cause cause,
    Means means,
    Reason reason,
    int limit,
    long version,
    Role role) {

  /** In the order in which they are given turns. */
  enum Cause {
    /** The first instances of a system job's new version. */
    CANARY,
    RELEASE,
    /** A system job's canary whose version was never promoted. */
    CANARY_ENDED,
    /** Its deadline puts it ahead of all but a release that empties its node too. */
    DRAIN,
    /** A more important job needs its room, so in its turn it stops even with nowhere to go. */
    PREEMPTION,
    RESTART,
    CONFIGURATION,
    REBALANCE
  }

  enum Means {
    REPLACE,
    EDIT_IN_PLACE,
    RESTART_IN_PLACE
  }

  /** One that leaves the slot its version and its role. */
  static Disruption likeForLike(
      Allocation holder, Cause cause, Means means, Reason reason, int limit) {
    return new Disruption(
        holder, cause, means, reason, limit, holder.intent().version(), holder.intent().role());
  }
}
