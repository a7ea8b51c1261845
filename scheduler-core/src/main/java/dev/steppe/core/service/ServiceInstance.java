package dev.steppe.core.service;

import dev.steppe.jobspec.job.Copy;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One service of one allocation, with every name, address and port filled in.
 *
 * @param id made from identity alone, so it outlives edits and promotion
 * @param task the task that declares it, or {@link #GROUP}
 * @param port 0 if it has none
 * @param tags the job's tags for the allocation's role, without those that others have added
 * @param kind the kind of service that Consul is told, or "" for an ordinary one
 * @param proxy present if this is the Connect sidecar of another instance
 */
public record ServiceInstance(
    String id,
    Provider provider,
    String task,
    String name,
    String address,
    int port,
    List<String> tags,
    boolean tagOverride,
    Map<String, String> meta,
    Weights weights,
    Map<String, String> taggedAddresses,
    List<CheckInstance> checks,
    String kind,
    boolean connectNative,
    @Nullable SidecarProxy proxy) {

  /** Stands for the group where the name of a task is expected. */
  public static final String GROUP = "";

  public enum Provider {
    CONSUL,
    NOMAD
  }

  /** The instance's share of DNS answers while it is passing, and while it has a warning. */
  public record Weights(int passing, int warning) {
    public static final Weights EVEN = new Weights(1, 1);
  }

  public ServiceInstance {
    tags = List.copyOf(tags);
    meta = Copy.sorted(meta);
    taggedAddresses = Copy.sorted(taggedAddresses);
    checks = List.copyOf(checks);
  }

  public boolean inConsul() {
    return provider == Provider.CONSUL;
  }

  /** The fields other than tags and checks that differ, by their names in a job file. */
  public List<String> fieldsUnlike(ServiceInstance other) {
    return Stream.of(
            Map.entry("name", name.equals(other.name)),
            Map.entry("address", address.equals(other.address)),
            Map.entry("port", port == other.port),
            Map.entry("enable_tag_override", tagOverride == other.tagOverride),
            Map.entry("meta", meta.equals(other.meta)),
            Map.entry("weights", weights.equals(other.weights)),
            Map.entry("tagged_addresses", taggedAddresses.equals(other.taggedAddresses)),
            Map.entry("kind", kind.equals(other.kind)),
            Map.entry("connect", connectNative == other.connectNative),
            Map.entry("proxy", Objects.equals(proxy, other.proxy)))
        .filter(same -> !same.getValue())
        .map(Map.Entry::getKey)
        .toList();
  }

  public ServiceInstance withTags(List<String> tags) {
    return Copy.with(this, ServiceInstance::tags, tags);
  }

  public ServiceInstance withChecks(List<CheckInstance> checks) {
    return Copy.with(this, ServiceInstance::checks, checks);
  }

  public ServiceInstance at(String address, int port) {
    return Copy.with(
        Copy.with(this, ServiceInstance::address, address), ServiceInstance::port, port);
  }
}
