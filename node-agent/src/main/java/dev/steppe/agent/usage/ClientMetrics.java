package dev.steppe.agent.usage;

import static dev.steppe.agent.usage.AllocationMeter.PERCENT;

import dev.steppe.agent.allocation.AllocationControl;
import dev.steppe.agent.allocation.NodeAllocations;
import dev.steppe.agent.concurrent.Threads;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.jobspec.job.Job;
import dev.steppe.wire.cluster.MetricsBuilder;
import dev.steppe.wire.cluster.MetricsSummary;
import dev.steppe.wire.node.HostStats;
import dev.steppe.wire.protocol.Assignment;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.LoggerFactory;

/** The node's metrics, under the names and labels that a Nomad client gives them. */
public final class ClientMetrics {
  private static final String PREFIX = "nomad.client.";
  private static final long MEGABYTE = 1024 * 1024;

  private final MetricsBuilder metrics = new MetricsBuilder();
  private final NodeProfile node;

  private ClientMetrics(NodeProfile node) {
    this.node = node;
  }

  /** Only with {@code eachTask} do they name jobs. */
  public static MetricsSummary measure(UUID id, NodeAllocations allocations, boolean eachTask)
      throws IOException, InterruptedException {
    var all = new ClientMetrics(allocations.node());
    List<AllocationControl> held = allocations.controls();
    List<AllocationControl> live =
        held.stream().filter(each -> !each.report().status().ended()).toList();
    Map<AllocationControl, AllocationMeter> meters = new HashMap<>();
    for (AllocationControl each : eachTask ? live : List.<AllocationControl>of()) {
      unlessSilent(() -> meters.put(each, new AllocationMeter(each)));
    }
    MetricsBuilder.Series ofNode =
        all.metrics
            .ofNode(id, all.node)
            .with("node_status", "ready")
            .with(
                "node_scheduling_eligibility",
                allocations.isEligible() ? "eligible" : "ineligible");
    // It takes the time over which the allocations are measured too.
    addHost(ofNode, HostMeter.measure(all.node.capacity(), allocations.folder()));
    all.addShares(ofNode, live.stream().map(each -> each.assignment().grant()).toList());
    ofNode
        .gauge(PREFIX + "allocations.running", allocations.count(Report.Status.RUNNING))
        .gauge(PREFIX + "allocations.pending", allocations.count(Report.Status.PENDING))
        .gauge(PREFIX + "allocations.terminal", held.size() - live.size());
    for (var each : meters.entrySet()) {
      Optional<Job> job = allocations.job(each.getKey().assignment().job());
      if (job.isPresent()) {
        unlessSilent(() -> all.addTasks(job.get(), each.getKey(), each.getValue().read()));
      }
    }
    return all.metrics.build(Instant.now());
  }

  private static void addHost(MetricsBuilder.Series node, HostStats host) {
    HostStats.HostMemoryStats memory = host.memory();
    node.gauge(PREFIX + "uptime", host.uptime())
        .gauge(PREFIX + "host.memory.total", memory.total())
        .gauge(PREFIX + "host.memory.available", memory.available())
        .gauge(PREFIX + "host.memory.used", memory.used())
        .gauge(PREFIX + "host.memory.free", memory.free());
    for (HostStats.HostCpuStats core : Objects.requireNonNull(host.cores())) {
      node.with("cpu", core.name())
          .gauge(PREFIX + "host.cpu.user", core.user())
          .gauge(PREFIX + "host.cpu.system", core.system())
          .gauge(PREFIX + "host.cpu.idle", core.idle())
          .gauge(PREFIX + "host.cpu.total", core.totalPercent())
          .gauge(PREFIX + "host.cpu.total_percent", core.totalPercent());
    }
    HostStats.HostDiskStats disk = host.allocDirStats();
    node.with("disk", disk.device())
        .gauge(PREFIX + "host.disk.size", disk.size())
        .gauge(PREFIX + "host.disk.used", disk.used())
        .gauge(PREFIX + "host.disk.available", disk.available())
        .gauge(PREFIX + "host.disk.used_percent", disk.usedPercent());
  }

  private void addShares(MetricsBuilder.Series series, List<Grant> grants) {
    NodeProfile.Capacity capacity = node.capacity();
    addShare(series, "cpu", capacity.cpuMhz(), grants.stream().mapToLong(Grant::cpuMhz).sum());
    addShare(
        series, "memory", capacity.memoryMb(), grants.stream().mapToLong(Grant::memoryMb).sum());
    addShare(series, "disk", capacity.diskMb(), grants.stream().mapToLong(Grant::diskMb).sum());
  }

  private static void addShare(
      MetricsBuilder.Series series, String resource, long capacity, long allocated) {
    series
        .gauge(PREFIX + "allocated." + resource, allocated)
        .gauge(PREFIX + "unallocated." + resource, Math.max(0, capacity - allocated));
  }

  private void addTasks(
      Job job, AllocationControl control, Map<String, AllocationMeter.TaskUse> uses) {
    Assignment allocation = control.assignment();
    double mhz = AllocationMeter.coreMhz(node.capacity());
    allocation
        .grant()
        .tasks()
        .forEach((name, share) -> {
          TaskState state = control.report().tasks().get(name);
          MetricsBuilder.Series task =
              metrics
                  .ofJob(job, node.name())
                  .with("task_group", allocation.group())
                  .with("alloc_id", allocation.id().toString())
                  .with("task", name)
                  .gauge(PREFIX + "allocs.cpu.allocated", share.cpuMhz())
                  .gauge(PREFIX + "allocs.memory.allocated", share.memoryMb() * MEGABYTE)
                  .counter(PREFIX + "allocs.restart", state == null ? 0 : state.restarts());
          AllocationMeter.TaskUse use = uses.get(name);
          if (use != null) {
            task.gauge(PREFIX + "allocs.cpu.total_percent", use.cores() * PERCENT)
                .gauge(PREFIX + "allocs.cpu.total_ticks", use.cores() * mhz)
                .counter(
                    PREFIX + "allocs.cpu.total_ticks_count",
                    use.total().cpu().toMillis() * mhz / 1000)
                .gauge(PREFIX + "allocs.memory.rss", use.total().memoryBytes())
                .gauge(PREFIX + "allocs.memory.usage", use.total().memoryBytes());
          }
        });
  }

  /** An engine that does not answer costs only the metrics of its own tasks. */
  private static void unlessSilent(Threads.Work measure) throws InterruptedException {
    try {
      measure.run();
    } catch (IOException e) {
      LoggerFactory.getLogger(ClientMetrics.class)
          .debug("Cannot measure an allocation: {}", e.toString());
    }
  }
}
