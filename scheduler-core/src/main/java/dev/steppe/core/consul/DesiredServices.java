package dev.steppe.core.consul;

import dev.steppe.core.cluster.Report.ProbeResult;
import dev.steppe.core.service.Digest;
import dev.steppe.core.service.ServiceInstance;
import dev.steppe.jobspec.job.Copy;
import java.util.List;
import java.util.Map;

/**
 * What Consul should hold for one allocation. It names no job version, so a version that leaves the
 * services alone asks for nothing.
 *
 * @param resting the IDs of services that are out for now, as during a restart of their task, and
 *     whose outside tags are kept for their return
 * @param probes what the node's own probes found, by check ID
 */
public record DesiredServices(
    List<ServiceInstance> services, List<String> resting, Map<String, ProbeResult> probes) {

  public static final DesiredServices NONE = new DesiredServices(List.of(), List.of(), Map.of());

  public DesiredServices {
    services = List.copyOf(services);
    resting = List.copyOf(resting);
    probes = Copy.sorted(probes);
  }

  /** Identifies the services, whatever the probes say. */
  public String digest() {
    return Digest.of(32, services);
  }
}
