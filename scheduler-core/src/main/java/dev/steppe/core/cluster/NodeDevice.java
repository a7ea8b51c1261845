package dev.steppe.core.cluster;

import dev.steppe.jobspec.job.Copy;
import java.util.List;
import java.util.Map;

/**
 * One device of a node, which one task at a time may have.
 *
 * @param id tells it from the node's other devices, whatever else is said of it
 * @param paths its device files
 */
public record NodeDevice(
    String id,
    String vendor,
    String type,
    String model,
    Map<String, String> attributes,
    List<String> paths) {
  public NodeDevice {
    attributes = Copy.sorted(attributes);
    paths = List.copyOf(paths);
  }

  /** Whether it goes by that name: a type, {@code vendor/type} or {@code vendor/type/model}. */
  public boolean answersTo(String name) {
    return name.equals(type)
        || name.equals(vendor + "/" + type)
        || name.equals(vendor + "/" + type + "/" + model);
  }
}
