package dev.steppe.core.consul;

import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A write that was made, as the log keeps it.
 *
 * @param error absent if Consul accepted it
 */
public record WriteRecord(
    UUID allocation,
    String serviceId,
    String serviceName,
    Action action,
    Write.Cause cause,
    String detail,
    @Nullable String error) {
  public enum Action {
    REGISTER,
    REMOVE_CHECK,
    DEREGISTER
  }

  public WriteRecord {
    Stream.of(allocation, serviceId, serviceName, action, cause, detail)
        .forEach(Objects::requireNonNull);
  }

  public static WriteRecord of(UUID allocation, Write write, @Nullable String error) {
    Action action =
        switch (write) {
          case Write.Register _ -> Action.REGISTER;
          case Write.RemoveCheck _ -> Action.REMOVE_CHECK;
          case Write.Deregister _ -> Action.DEREGISTER;
        };
    return new WriteRecord(
        allocation,
        write.serviceId(),
        write.serviceName(),
        action,
        write.reason().cause(),
        write.reason().detail(),
        error);
  }
}
