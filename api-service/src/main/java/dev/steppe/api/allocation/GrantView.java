package dev.steppe.api.allocation;

import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.Grant.BoundPort;
import dev.steppe.jobspec.job.Port;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.wire.allocation.AllocatedResources;
import dev.steppe.wire.allocation.AllocatedResources.CpuAllocation;
import dev.steppe.wire.allocation.AllocatedResources.MemoryAllocation;
import dev.steppe.wire.allocation.AllocatedResources.NetworkView;
import dev.steppe.wire.allocation.AllocatedResources.PortMapping;
import dev.steppe.wire.allocation.AllocatedResources.SharedAllocation;
import dev.steppe.wire.allocation.AllocatedResources.TaskAllocation;
import dev.steppe.wire.allocation.ResourceTotals;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An allocation's grant in each of the three shapes that Nomad's clients read. */
record GrantView(
    AllocatedResources allocated, ResourceTotals total, Map<String, ResourceTotals> byTask) {

  static GrantView of(Grant grant, TaskGroup group) {
    List<NetworkView> networks = networks(grant.ports(), group);
    Map<String, TaskAllocation> tasks = new TreeMap<>();
    Map<String, ResourceTotals> byTask = new TreeMap<>();
    grant
        .tasks()
        .forEach((name, share) -> {
          tasks.put(
              name,
              new TaskAllocation(
                  new CpuAllocation(share.cpuMhz(), share.cores()),
                  new MemoryAllocation(share.memoryMb(), share.memoryMaxMb()),
                  devices(share)));
          byTask.put(
              name,
              new ResourceTotals(
                  share.cpuMhz(),
                  share.cores().size(),
                  share.memoryMb(),
                  share.memoryMaxMb(),
                  0,
                  networks(grant.portsOf(name), group)));
        });
    int cores = byTask.values().stream().mapToInt(ResourceTotals::cores).sum();
    long memoryMax =
        byTask.values().stream()
            .mapToLong(task -> Math.max(task.memoryMb(), task.memoryMaxMb()))
            .sum();
    return new GrantView(
        new AllocatedResources(
            tasks,
            new SharedAllocation(grant.diskMb(), mappings(grant.ports(), _ -> true), networks)),
        new ResourceTotals(
            grant.cpuMhz(), cores, grant.memoryMb(), memoryMax, grant.diskMb(), networks),
        byTask);
  }

  private static List<AllocatedResources.DeviceAllocation> devices(Grant.TaskShare share) {
    return share.devices().stream()
        .collect(
            Collectors.groupingBy(
                each -> List.of(each.vendor(), each.type(), each.model()),
                LinkedHashMap::new,
                Collectors.mapping(Grant.DeviceShare::id, Collectors.toList())))
        .entrySet()
        .stream()
        .map(each ->
            new AllocatedResources.DeviceAllocation(
                each.getKey().get(0), each.getKey().get(1), each.getKey().get(2), each.getValue()))
        .toList();
  }

  private static List<NetworkView> networks(List<BoundPort> ports, TaskGroup group) {
    if (ports.isEmpty()) {
      return List.of();
    }
    Set<Integer> fixed =
        Stream.concat(
                group.networks().stream(),
                group.tasks().stream().flatMap(task -> task.resources().networks().stream()))
            .flatMap(network -> network.ports().stream())
            .map(Port::staticPort)
            .collect(Collectors.toSet());
    return List.of(
        new NetworkView(
            group.networks().isEmpty() ? "" : group.networks().getFirst().mode(),
            ports.getFirst().address(),
            mappings(ports, fixed::contains),
            mappings(ports, number -> !fixed.contains(number))));
  }

  private static List<PortMapping> mappings(List<BoundPort> ports, Predicate<Integer> number) {
    return ports.stream()
        .filter(port -> number.test(port.value()))
        .map(port -> new PortMapping(port.label(), port.address(), port.value(), port.to()))
        .toList();
  }
}
