package dev.steppe.wire.service;

import dev.steppe.wire.json.Wire;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How a service stands, and what Steppe has written to Consul about it.
 *
 * @param writes newest first
 */
@Wire
public record ServiceStatus(String name, List<InstanceStatus> instances, List<ConsulWrite> writes) {

  /**
   * One instance that should be registered now.
   *
   * @param task empty for a group's service
   * @param status {@code passing}, {@code warning} or {@code critical}; {@code unregistered} while
   *     Consul lacks it; {@code unknown} while Consul cannot be seen
   * @param tags all that it has
   * @param jobTags those that the job gives it
   * @param outsideTags those that others have added
   * @param removedTags those of the job's that others have removed
   * @param waiting the allocation's writes that are held back, and why
   */
  @Wire
  public record InstanceStatus(
      String id,
      String name,
      String provider,
      String jobId,
      UUID allocId,
      UUID nodeId,
      String nodeName,
      String task,
      String address,
      int port,
      boolean canary,
      String status,
      List<String> tags,
      List<String> jobTags,
      List<String> outsideTags,
      List<String> removedTags,
      List<CheckStatus> checks,
      List<String> waiting,
      List<String> errors) {}

  /**
   * One check.
   *
   * @param status {@code passing}, {@code warning}, {@code critical} or {@code pending}
   * @param output as it was when the status last changed
   * @param nodeStatus what the node's own probe of the job's current definition says
   */
  @Wire
  public record CheckStatus(
      String id,
      String name,
      String type,
      String status,
      @Nullable Instant since,
      String output,
      String nodeStatus) {}

  /**
   * One request to a Consul agent.
   *
   * @param action {@code register}, {@code remove-check} or {@code deregister}
   * @param cause {@code started}, {@code job_changed}, {@code outside_tags}, {@code drift}, {@code
   *     token_changed}, {@code stopped} or {@code orphan}
   * @param error empty if Consul accepted it
   */
  @Wire
  public record ConsulWrite(
      Instant time,
      String serviceId,
      String serviceName,
      UUID allocId,
      String action,
      String cause,
      String detail,
      String error) {}
}
