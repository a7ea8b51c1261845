package dev.steppe.core.cluster;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How an allocation's services stand, summed up from Consul and from the node's own probes.
 *
 * @param version the job version whose registrations are all in place, or -1 before any
 * @param passingSince since when every check, as that version defines it, has been seen to pass
 * @param registeredBy the tasks that still have a service in Consul; "" stands for the group
 * @param errors why Consul could not be brought in step, if it could not
 * @param critical whether each of its services is seen to fail a check, so that none gets traffic
 * @param asCanary whether Consul has it with a canary's tags or meta
 * @param failing the checks that are seen to stand in the way of its health
 */
public record ServiceHealth(
    long version,
    @Nullable Instant passingSince,
    List<String> registeredBy,
    List<String> errors,
    boolean critical,
    boolean asCanary,
    List<FailingCheck> failing) {

  /**
   * A check that is not passing, with what it last said. {@code task} is "" for a group's service.
   */
  public record FailingCheck(
      String service, String name, String task, Report.Verdict status, String output) {}

  public static final ServiceHealth NONE = new ServiceHealth(-1, null, List.of(), List.of());

  public ServiceHealth {
    registeredBy = registeredBy.stream().distinct().sorted().toList();
    errors = List.copyOf(errors);
    failing = List.copyOf(Objects.requireNonNullElse(failing, List.of()));
  }

  public ServiceHealth(
      long version,
      @Nullable Instant passingSince,
      List<String> registeredBy,
      List<String> errors) {
    this(version, passingSince, registeredBy, errors, false, false, List.of());
  }
}
