package dev.steppe.core.simulation;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.PluginInstance;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.VolumeClaim;
import dev.steppe.core.volume.CsiVolume;
import dev.steppe.core.volume.DynamicVolume;
import dev.steppe.core.volume.StickySlot;
import dev.steppe.core.volume.VolumeAccess;
import dev.steppe.core.volume.VolumeCatalog;
import dev.steppe.jobspec.job.AccessMode;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Volume;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Plays the volumes' part of the server: what is registered, sticky ties, and leave to attach. */
public final class Storage {
  public static final String PLUGIN = "disks";

  /** A CSI volume for one writer, which every job may want. */
  public static final String SINGLE = "single";

  /** A CSI volume for any number of writers. */
  public static final String SHARED = "shared";

  /** A host volume that every node has. */
  public static final String LOCAL = "local";

  private static final int MOST_SLOTS = 6;

  private final List<CsiVolume> csi = new ArrayList<>();
  private final List<DynamicVolume> dynamic = new ArrayList<>();
  private final Map<StickySlot, UUID> ties = new HashMap<>();
  private VolumeCatalog catalog = VolumeCatalog.EMPTY;

  /**
   * Besides the constants' volumes, each simulated job has one of its name for each slot. That of
   * slot 1 is in dc1.
   */
  Storage() {
    register(SINGLE, AccessMode.SINGLE_NODE_WRITER);
    register(SHARED, AccessMode.MULTI_NODE_MULTI_WRITER);
    for (String job : List.of("web", "other", "third")) {
      for (int slot = 0; slot < MOST_SLOTS; slot++) {
        String[] zones = slot == 1 ? new String[] {"dc1"} : new String[0];
        register(job + "[" + slot + "]", AccessMode.SINGLE_NODE_WRITER, zones);
      }
    }
  }

  /** A node with the plugin, in the zone of its datacenter, and with the host volume. */
  static NodeProfile equip(NodeProfile node) {
    var plugin =
        new PluginInstance(
            PLUGIN,
            new UUID(0, 0),
            "plugin",
            "",
            "",
            "",
            null,
            new PluginInstance.NodeService(
                node.name(), 0, Map.of("zone", node.datacenter()), false));
    return Copy.with(
        Copy.with(node, NodeProfile::plugins, List.of(plugin)),
        NodeProfile::hostVolumes,
        Map.of(LOCAL, new NodeProfile.HostVolume("/srv", false)));
  }

  /** With no zone, it can be reached from every node. */
  public void register(String id, AccessMode mode, String... zones) {
    var order = new CsiVolume.Order(0, 0, Map.of(), List.of(), List.of(), "", "");
    csi.add(
        new CsiVolume(
            "default",
            id,
            id,
            PLUGIN,
            id,
            List.of(new VolumeAccess(mode, false)),
            "",
            Map.of(),
            order,
            0,
            Stream.of(zones).map(zone -> Map.of("zone", zone)).toList(),
            false,
            false,
            false));
    rebuild();
  }

  public void create(String name, UUID node, AccessMode mode) {
    dynamic.add(
        new DynamicVolume(
            "default",
            new UUID(1, dynamic.size()),
            name,
            node,
            "mkdir",
            "/volumes/" + name,
            List.of(new VolumeAccess(mode, false)),
            Map.of(),
            List.of(),
            0,
            true));
    rebuild();
  }

  /** Says whether any slot was tied. */
  public boolean untieAll() {
    boolean any = !ties.isEmpty();
    ties.clear();
    rebuild();
    return any;
  }

  VolumeCatalog catalog() {
    return catalog;
  }

  void placed(Allocation allocation, Node node) {
    for (VolumeClaim claim : allocation.intent().grant().volumes()) {
      if (claim.kind() == VolumeClaim.Kind.CSI) {
        List<Map<String, String>> zones =
            catalog.csi(claim.namespace(), claim.id()).orElseThrow().topologies();
        Violation.unless(
            node.profile().plugins().getFirst().healthy()
                && (zones.isEmpty() || zones.contains(Map.of("zone", node.profile().datacenter()))),
            Violation.Rule.A_TASK_HAS_ITS_VOLUMES,
            allocation);
      }
      if (claim.sticky()) {
        UUID home = ties.computeIfAbsent(StickySlot.of(allocation, claim), _ -> node.id());
        Violation.unless(
            home.equals(node.id()), Violation.Rule.A_STICKY_SLOT_KEEPS_ITS_NODE, allocation);
        rebuild();
      }
    }
  }

  static Node withPlugin(Node node, boolean healthy) {
    PluginInstance plugin =
        Copy.with(
            node.profile().plugins().getFirst(),
            PluginInstance::problem,
            healthy ? "" : "It does not answer");
    return node.withProfile(Copy.with(node.profile(), NodeProfile::plugins, List.of(plugin)));
  }

  /**
   * Also after an update in place, a promotion or a surge, any of which may give it another version
   * or slot.
   */
  static void checkClaims(World world, Allocation allocation) {
    Violation.unless(
        allocation.intent().grant().volumes().stream()
            .map(claim -> List.of(claim.source(), claim.sticky()))
            .toList()
            .equals(
                world.groupOf(allocation).volumes().stream()
                    .map(volume -> List.of(volume.sourceFor(allocation.slot()), volume.sticky()))
                    .toList()),
        Violation.Rule.A_TASK_HAS_ITS_VOLUMES,
        allocation);
  }

  /** Whether the server would keep a CSI volume from it, because another still has that. */
  static boolean mustWait(Allocation allocation, Supplier<List<Allocation>> all) {
    Grant grant = allocation.intent().grant();
    return allocation.report().status() == Report.Status.PENDING
        && grant.volumes().stream().anyMatch(claim -> claim.kind() == VolumeClaim.Kind.CSI)
        && all.get().stream()
            .anyMatch(other ->
                !other.live()
                    && isRunning(other)
                    && grant.excludes(
                        other.intent().grant(), other.node().equals(allocation.node())));
  }

  /** By what the jobs ask for and not by their claims, so that a missing claim shows too. */
  static void checkSingleWriters(World world, JobState decided) {
    if (decided.versions().values().stream()
        .flatMap(version -> version.job().groups().stream())
        .allMatch(group -> group.volumes().isEmpty())) {
      return;
    }
    Set<List<Object>> wanted = new HashSet<>();
    Set<List<Object>> running = new HashSet<>();
    for (Allocation each : world.allocations()) {
      for (Volume volume :
          each.holdsResources() ? world.groupOf(each).volumes() : List.<Volume>of()) {
        if (volume.writes()
            && volume
                .accessMode()
                .equals(volume.isCsi() ? "single-node-writer" : "single-node-single-writer")) {
          List<Object> key =
              List.of(volume.sourceFor(each.slot()), volume.isCsi() ? "" : each.node());
          Violation.unless(
              (!each.live() || wanted.add(key)) && (!isRunning(each) || running.add(key)),
              Violation.Rule.NO_SINGLE_WRITER_VOLUME_HAS_TWO_HOLDERS,
              each);
        }
      }
    }
  }

  /**
   * Whether the job waits for a place, and runs or would run a version that wants {@link #SINGLE}
   * while that is held.
   */
  static boolean isOutbid(JobState job, World world) {
    return !job.memory().queued().isEmpty()
        && Stream.concat(Stream.of(job.current()), job.versions().values().stream())
            .flatMap(version -> version.job().groups().stream())
            .flatMap(group -> group.volumes().stream())
            .anyMatch(volume -> volume.source().equals(SINGLE))
        && world.allocations().stream()
            .filter(Allocation::live)
            .flatMap(each -> each.intent().grant().volumes().stream())
            .anyMatch(claim -> claim.source().equals(SINGLE));
  }

  private static boolean isRunning(Allocation allocation) {
    return allocation.holdsResources() && allocation.report().status() == Report.Status.RUNNING;
  }

  private void rebuild() {
    catalog = VolumeCatalog.of(csi, dynamic, ties);
  }
}
