package dev.steppe.core.volume;

import dev.steppe.jobspec.job.Copy;
import java.util.List;
import java.util.Map;

/**
 * A volume of a storage provider. Its secrets and mount flags are kept apart.
 *
 * @param externalId what the provider calls it
 * @param attaches whether a controller must attach it to a node before it can be mounted there
 * @param topologies a node must have every segment of one of these, if there are any
 * @param context what the plugin wants to be told whenever it is used
 * @param hasSecrets whether there are secrets or mount flags
 * @param deleting whether its provider has been asked to destroy it
 */
public record CsiVolume(
    String namespace,
    String id,
    String name,
    String plugin,
    String externalId,
    List<VolumeAccess> capabilities,
    String fsType,
    Map<String, String> context,
    Order order,
    long capacityBytes,
    List<Map<String, String>> topologies,
    boolean attaches,
    boolean hasSecrets,
    boolean deleting) {

  /** What was asked of the provider. A capacity of 0 sets no bound. */
  public record Order(
      long minBytes,
      long maxBytes,
      Map<String, String> parameters,
      List<Map<String, String>> required,
      List<Map<String, String>> preferred,
      String snapshotId,
      String cloneId) {
    public Order {
      parameters = Copy.sorted(parameters);
      required = List.copyOf(required);
      preferred = List.copyOf(preferred);
    }
  }

  public CsiVolume {
    capabilities = List.copyOf(capabilities);
    context = Copy.sorted(context);
    topologies = List.copyOf(topologies);
  }

  public boolean isReachableFrom(Map<String, String> segments) {
    return topologies.isEmpty()
        || topologies.stream().anyMatch(each -> segments.entrySet().containsAll(each.entrySet()));
  }
}
