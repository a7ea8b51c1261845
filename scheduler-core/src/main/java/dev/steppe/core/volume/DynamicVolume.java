package dev.steppe.core.volume;

import dev.steppe.jobspec.job.Constraint;
import dev.steppe.jobspec.job.Copy;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A host volume that was created or registered through the API.
 *
 * @param plugin what made it; empty if it was registered
 * @param ready false while its node makes or removes it
 */
public record DynamicVolume(
    String namespace,
    UUID id,
    String name,
    UUID node,
    String plugin,
    String path,
    List<VolumeAccess> capabilities,
    Map<String, String> parameters,
    List<Constraint> constraints,
    long capacityBytes,
    boolean ready) {

  public DynamicVolume {
    capabilities = List.copyOf(capabilities);
    parameters = Copy.sorted(parameters);
    constraints = List.copyOf(constraints);
  }
}
