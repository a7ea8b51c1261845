package dev.steppe.client;

import dev.steppe.wire.job.VersionTag;
import dev.steppe.wire.json.JobDocument;
import dev.steppe.wire.json.Wire;
import dev.steppe.wire.json.WireJson;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The top-level fields of a job as the server holds it. */
@Wire
public record JobHeader(
    String id,
    String name,
    String namespace,
    String type,
    int priority,
    List<String> datacenters,
    @Nullable String nodePool,
    String status,
    boolean stop,
    boolean stable,
    boolean dispatched,
    long version,
    long submitTime,
    long jobModifyIndex,
    @Nullable Schedule periodic,
    @Nullable Object parameterizedJob,
    @Nullable VersionTag versionTag) {
  /** A {@code periodic} block. */
  @Wire
  public record Schedule(
      List<String> specs, String timeZone, boolean prohibitOverlap, boolean enabled) {
    public String describe() {
      return "%s in %s%s%s"
          .formatted(
              String.join(" and ", specs),
              timeZone,
              prohibitOverlap ? ", never overlapping" : "",
              enabled ? "" : " (disabled)");
    }
  }

  public static JobHeader of(JobDocument job) {
    return WireJson.client().treeToValue(job.json(), JobHeader.class);
  }

  /** Whether it only launches other jobs. */
  public boolean launchesChildren() {
    return periodic != null || (parameterizedJob != null && !dispatched);
  }
}
