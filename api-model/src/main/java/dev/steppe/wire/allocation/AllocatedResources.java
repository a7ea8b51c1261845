package dev.steppe.wire.allocation;

import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.Map;

/** The share of its node that an allocation holds. */
@Wire
public record AllocatedResources(Map<String, TaskAllocation> tasks, SharedAllocation shared) {

  /** One task's share. */
  @Wire
  public record TaskAllocation(
      CpuAllocation cpu, MemoryAllocation memory, List<DeviceAllocation> devices) {}

  /** Devices of one model, which the task has to itself. */
  @Wire
  public record DeviceAllocation(String vendor, String type, String name, List<String> deviceIds) {}

  /** CPU in MHz, and the cores that the task has to itself. */
  @Wire
  public record CpuAllocation(long cpuShares, List<Integer> reservedCores) {}

  /** Memory; {@code memoryMaxMb} is 0 unless the task may use more than it reserves. */
  @Wire
  public record MemoryAllocation(long memoryMb, long memoryMaxMb) {}

  /** What the group's tasks share. */
  @Wire
  public record SharedAllocation(
      long diskMb, List<PortMapping> ports, List<NetworkView> networks) {}

  /** A host port; {@code to} is the port inside the task's network, or 0 if it is the same. */
  @Wire
  public record PortMapping(String label, String hostIp, int value, int to) {}

  /** The ports on one address, split by whether the job fixed their numbers. */
  @Wire
  public record NetworkView(
      String mode, String ip, List<PortMapping> reservedPorts, List<PortMapping> dynamicPorts) {}
}
