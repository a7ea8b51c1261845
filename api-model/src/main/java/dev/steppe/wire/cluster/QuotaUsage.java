package dev.steppe.wire.cluster;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.Map;

/**
 * What a quota's jobs are charged: in all, by the hash of the limit, and for each job that the
 * caller may list.
 */
@Wire
public record QuotaUsage(
    String name,
    Map<String, QuotaView.QuotaLimit> used,
    List<QuotaCharge> jobs,
    long createIndex,
    long modifyIndex) {
  /** One job's part. */
  @Wire
  public record QuotaCharge(
      String namespace, String jobId, @JsonProperty("CPU") long cpu, long memoryMb) {}
}
