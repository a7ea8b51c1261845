package dev.steppe.wire.protocol;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.UUID;

/**
 * A server's answer to a registration.
 *
 * @param generation grows with each registration of the node; only the latest is listened to
 */
public record NodeSession(UUID cluster, long generation, Duration heartbeatInterval) {
  public NodeSession {
    requireNonNull(cluster, "cluster");
    requireNonNull(heartbeatInterval, "heartbeatInterval");
  }
}
