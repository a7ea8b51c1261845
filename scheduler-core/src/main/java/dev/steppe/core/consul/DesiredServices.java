package dev.steppe.core.consul;

import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.Report.ProbeResult;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.core.service.Digest;
import dev.steppe.core.service.ServiceInstance;
import dev.steppe.jobspec.job.Copy;
import java.util.ArrayList;
import java.util.HashMap;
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

  /**
   * These as the node knows them, which is sooner than the servers, and also while those are away.
   * A service whose task has no process rests, so that no repair brings it back.
   */
  public DesiredServices given(Report latest) {
    List<ServiceInstance> alive = services.stream().filter(one -> hasProcess(one, latest)).toList();
    List<String> out = new ArrayList<>(resting);
    services.stream().filter(one -> !alive.contains(one)).forEach(one -> out.add(one.id()));
    Map<String, ProbeResult> found = new HashMap<>(probes);
    found.putAll(latest.checks());
    return new DesiredServices(alive, out, found);
  }

  private static boolean hasProcess(ServiceInstance service, Report report) {
    return report.tasks().entrySet().stream()
        .filter(task ->
            service.task().equals(ServiceInstance.GROUP) || service.task().equals(task.getKey()))
        .map(task -> task.getValue().phase())
        .anyMatch(phase -> phase == TaskState.Phase.RUNNING || phase == TaskState.Phase.STOPPING);
  }

  /** Identifies the services, whatever the probes say. */
  public String digest() {
    return Digest.of(32, services);
  }
}
