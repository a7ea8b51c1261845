package dev.steppe.wire.cluster;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.wire.json.Wire;
import java.util.List;

/** Limits that the jobs of some namespaces share. */
@Wire
public record QuotaView(
    String name, String description, List<QuotaLimit> limits, long createIndex, long modifyIndex) {
  /** A region's limit or its use, which {@code hash} ties together. */
  @Wire
  public record QuotaLimit(String region, QuotaResources regionLimit, String hash) {}

  /** CPU is in MHz. */
  @Wire
  public record QuotaResources(@JsonProperty("CPU") long cpu, long memoryMb) {}
}
