package dev.steppe.core.cluster;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the scheduler wants of an allocation, and what it has concluded about it.
 *
 * @param version the job version that it should run
 * @param startAfter allocations on its node that must exit first, as it inherits their share
 * @param next the allocation that replaced it
 */
public record Intent(
    Desired desired,
    long version,
    Role role,
    Grant grant,
    List<UUID> startAfter,
    Presence presence,
    @Nullable UUID deployment,
    @Nullable UUID next) {

  public enum Desired {
    RUN,
    STOP
  }

  public enum Role {
    REGULAR,
    CANARY
  }

  public enum Presence {
    PRESENT,
    /** Its node is silent, and its group allows it to come back. */
    UNKNOWN,
    LOST
  }

  public Intent {
    startAfter = List.copyOf(startAfter);
  }
}
