package dev.steppe.wire.cluster;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A set of jobs and variables whose names are their own. */
@Wire
public record NamespaceView(
    String name,
    String description,
    Map<String, String> meta,
    String quota,
    @Nullable NamespaceCapabilities capabilities,
    @Nullable NamespacePools nodePoolConfiguration,
    long createIndex,
    long modifyIndex) {
  /** The key of the meta that makes a namespace require approval. Its only value is "required". */
  public static final String APPROVAL = "steppe_approval";

  /** The drivers and network modes that its jobs may use. */
  @Wire
  public record NamespaceCapabilities(
      List<String> enabledTaskDrivers,
      List<String> disabledTaskDrivers,
      List<String> enabledNetworkModes,
      List<String> disabledNetworkModes) {}

  /** The node pools that its jobs may use. */
  @Wire
  public record NamespacePools(
      @JsonProperty("Default") String defaultPool,
      @Nullable List<String> allowed,
      List<String> denied) {}
}
