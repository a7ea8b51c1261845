package dev.steppe.core.protocol;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.UUID;

/**
 * A server's answer to a registration.
 *
 * @param generation grows with each registration of the node; only the latest is listened to
 */
public record Session(UUID cluster, long generation, Duration heartbeatInterval) {
  public Session {
    requireNonNull(cluster, "cluster");
    requireNonNull(heartbeatInterval, "heartbeatInterval");
  }
}
