package dev.steppe.wire.node;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.wire.json.Wire;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A machine in the cluster.
 *
 * @param status {@code ready} or {@code down}
 * @param statusUpdatedAt in Unix seconds
 * @param schedulingEligibility {@code eligible} or {@code ineligible}
 * @param httpAddr always empty, which makes Nomad's CLI fetch logs through the server
 * @param reservedResources always zero: a node advertises only what tasks may use
 */
@Wire
public record NodeView(
    String id,
    String name,
    String address,
    String httpAddr,
    String datacenter,
    String nodePool,
    String nodeClass,
    String status,
    String statusDescription,
    long statusUpdatedAt,
    String schedulingEligibility,
    boolean drain,
    @Nullable DrainStrategy drainStrategy,
    @Nullable LastDrainView lastDrain,
    Map<String, String> attributes,
    Map<String, String> meta,
    Map<String, DriverInfo> drivers,
    Map<String, HostVolumeInfo> hostVolumes,
    @JsonProperty("CSIControllerPlugins") Map<String, NodePluginInfo> csiControllerPlugins,
    @JsonProperty("CSINodePlugins") Map<String, NodePluginInfo> csiNodePlugins,
    NodeResources nodeResources,
    NodeResources reservedResources,
    long createIndex,
    long modifyIndex) {

  /** A drain under way; {@code deadline} is 0 if it has none, and negative if it was forced. */
  @Wire
  public record DrainStrategy(
      long deadline,
      boolean ignoreSystemJobs,
      Instant startedAt,
      @Nullable Instant forceDeadline) {}

  /** The latest drain; its status is {@code draining}, {@code complete} or {@code canceled}. */
  @Wire
  public record LastDrainView(
      String status, Instant startedAt, Instant updatedAt, Map<String, String> meta) {}

  /** Whether a task driver works on the node. */
  @Wire
  public record DriverInfo(
      boolean detected, boolean healthy, String healthDescription, Instant updateTime) {}

  /** A file or folder of the node that tasks may mount. */
  @Wire
  public record HostVolumeInfo(String path, boolean readOnly) {}

  /** A CSI plugin that runs on the node. */
  @Wire
  public record NodePluginInfo(boolean healthy, String healthDescription) {}

  /** What a node offers to tasks. */
  @Wire
  public record NodeResources(
      NodeCpu cpu,
      NodeMemory memory,
      NodeDisk disk,
      int minDynamicPort,
      int maxDynamicPort,
      List<DeviceGroup> devices) {}

  /** Devices that differ only in their IDs; {@code name} is their model. */
  @Wire
  public record DeviceGroup(
      String vendor,
      String type,
      String name,
      List<DeviceInstance> instances,
      Map<String, DeviceAttribute> attributes) {}

  /** One device. Its health is not watched. */
  @Wire
  public record DeviceInstance(String id, boolean healthy) {}

  /** An attribute as it was given, with its unit. */
  @Wire
  public record DeviceAttribute(String string) {}

  /** CPU in MHz, over all cores. */
  @Wire
  public record NodeCpu(long cpuShares, int totalCpuCores) {}

  /** Memory. */
  @Wire
  public record NodeMemory(long memoryMb) {}

  /** Disk space. */
  @Wire
  public record NodeDisk(long diskMb) {}
}
