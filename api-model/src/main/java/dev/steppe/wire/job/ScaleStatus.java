package dev.steppe.wire.job;

import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How far each group of a job is from its count. */
@Wire
public record ScaleStatus(
    String jobId,
    String namespace,
    boolean jobStopped,
    long jobCreateIndex,
    long jobModifyIndex,
    Map<String, GroupScale> taskGroups) {

  /** One group's wanted count, and its live allocations. */
  @Wire
  public record GroupScale(
      int desired,
      long placed,
      long running,
      long healthy,
      long unhealthy,
      List<ScaleEventView> events) {}

  /** One scale of a group, with what its caller said about it. */
  @Wire
  public record ScaleEventView(
      int previousCount,
      @Nullable Integer count,
      boolean error,
      String message,
      Map<String, Object> meta,
      long time,
      long createIndex) {}
}
