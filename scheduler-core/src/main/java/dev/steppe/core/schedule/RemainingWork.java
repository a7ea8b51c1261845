package dev.steppe.core.schedule;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a rollout has yet to do.
 *
 * @param allocation the one that it acts on, if that exists
 */
public record RemainingWork(Kind kind, @Nullable UUID allocation) {
  public enum Kind {
    PLACE,
    CANARY,
    REPLACE,
    UPDATE_IN_PLACE,
    RETIRE,
    STOP
  }
}
