package dev.steppe.core.placement;

import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.PluginInstance;
import dev.steppe.core.cluster.VolumeClaim;
import dev.steppe.core.volume.CsiVolume;
import dev.steppe.core.volume.DynamicVolume;
import dev.steppe.core.volume.StickySlot;
import dev.steppe.core.volume.VolumeAccess;
import dev.steppe.jobspec.job.AccessMode;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.Volume;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The volumes that one instance of a group needs, and what keeps it from them on a node. */
final class VolumeRequest {
  private static final String NO_HOST_VOLUME = "missing compatible host volumes";

  private final PlacementState state;
  private final String group;
  private final boolean onEveryNode;
  private final List<Volume> volumes;
  private final Map<String, Boolean> controlled = new HashMap<>();

  VolumeRequest(PlacementState state, Job job, TaskGroup group) {
    this.state = state;
    this.group = group.name();
    this.onEveryNode = job.type().runsOnEveryNode();
    this.volumes = group.volumes();
  }

  boolean isEmpty() {
    return volumes.isEmpty();
  }

  /** Whether the node has those volumes that every instance needs, taken or not. */
  boolean suits(Node node) {
    return volumes.stream()
        .allMatch(volume -> volume.perAlloc() || missing(volume, volume.source(), node).isEmpty());
  }

  List<Obstacle> obstacles(Candidate candidate, int slot) {
    List<Obstacle> obstacles = new ArrayList<>();
    Node node = candidate.node();
    for (Volume volume : volumes) {
      missing(volume, volume.sourceFor(slot), node)
          .or(() -> tiedElsewhere(volume, slot, node))
          .or(() ->
              claim(volume, slot, node)
                  .flatMap(
                      claim -> taken(claim, candidate).or(() -> overLimit(claim, slot, candidate))))
          .ifPresent(obstacles::add);
    }
    return obstacles;
  }

  /** For a node that has no {@link #obstacles}. */
  List<VolumeClaim> claims(Node node, int slot) {
    return volumes.stream().flatMap(volume -> claim(volume, slot, node).stream()).toList();
  }

  private Optional<VolumeClaim> claim(Volume volume, int slot, Node node) {
    String source = volume.sourceFor(slot);
    boolean sticky = volume.sticky() && !onEveryNode;
    if (volume.isCsi()) {
      return state
          .volumes()
          .csi(namespace(), source)
          .map(found ->
              new VolumeClaim(
                  volume.name(),
                  VolumeClaim.Kind.CSI,
                  namespace(),
                  source,
                  source,
                  found.plugin(),
                  "",
                  volume.mode(),
                  volume.writes(),
                  false));
    }
    DynamicVolume dynamic = state.volumes().dynamic(namespace(), node.id(), source).orElse(null);
    if (dynamic != null) {
      return Optional.of(
          new VolumeClaim(
              volume.name(),
              VolumeClaim.Kind.DYNAMIC,
              namespace(),
              source,
              dynamic.id().toString(),
              "",
              dynamic.path(),
              volume.mode(),
              volume.writes(),
              sticky));
    }
    return Optional.of(
        new VolumeClaim(
            volume.name(),
            VolumeClaim.Kind.STATIC,
            "",
            source,
            "",
            "",
            "",
            volume.mode(),
            volume.writes(),
            sticky));
  }

  private Optional<Obstacle> missing(Volume volume, String source, Node node) {
    if (volume.isCsi()) {
      return state
          .volumes()
          .csi(namespace(), source)
          .filter(found -> !found.deleting())
          .map(found -> unusable(volume, found, node))
          .orElseGet(() ->
              Optional.of(
                  Obstacle.filtered(
                      "missing CSI Volume " + source,
                      "namespace \"%s\" has no such volume".formatted(namespace()))));
    }
    DynamicVolume dynamic = state.volumes().dynamic(namespace(), node.id(), source).orElse(null);
    NodeProfile.HostVolume offered = node.profile().hostVolumes().get(source);
    String problem;
    if (dynamic != null) {
      boolean fits =
          volume.accessMode().isEmpty()
              ? dynamic.capabilities().stream().anyMatch(each -> serves(each, volume))
              : dynamic.capabilities().contains(new VolumeAccess(volume.mode(), false));
      problem =
          !dynamic.ready()
              ? "the node's volume \"%s\" is not ready"
              : fits ? "" : "the node's volume \"%s\" has no capability for this access_mode";
    } else if (offered == null) {
      problem = "the node has no volume \"%s\"";
    } else {
      problem =
          offered.readOnly() && volume.writes() ? "the node's volume \"%s\" is read-only" : "";
    }
    return problem.isEmpty()
        ? Optional.empty()
        : Optional.of(Obstacle.filtered(NO_HOST_VOLUME, problem.formatted(source)));
  }

  /** A group that names no access mode does not ask to be the only writer. */
  private static boolean serves(VolumeAccess access, Volume volume) {
    return !access.blockDevice()
        && (!volume.writes()
            || (access.mode().allowsWriting()
                && access.mode() != AccessMode.SINGLE_NODE_SINGLE_WRITER));
  }

  private Optional<Obstacle> unusable(Volume wanted, CsiVolume volume, Node node) {
    if (!volume.capabilities().contains(new VolumeAccess(wanted.mode(), false))) {
      return Optional.of(
          Obstacle.filtered(
              "CSI volume %s cannot be used as %s".formatted(volume.id(), wanted.accessMode()),
              "it has no such capability"));
    }
    PluginInstance.NodeService mounter = node.profile().mounter(volume.plugin()).orElse(null);
    if (mounter == null) {
      return Optional.of(
          Obstacle.filtered(
              "CSI plugin %s is missing or unhealthy".formatted(volume.plugin()),
              "volume %s needs it on the node".formatted(volume.id())));
    }
    if (!volume.isReachableFrom(mounter.topology())) {
      return Optional.of(
          Obstacle.filtered(
              "topology of CSI volume " + volume.id(),
              "it is in %s, and the node in %s"
                  .formatted(volume.topologies(), mounter.topology())));
    }
    if (volume.attaches() && !controlled.computeIfAbsent(volume.plugin(), this::hasController)) {
      return Optional.of(
          Obstacle.filtered(
              "CSI plugin %s has no healthy controller".formatted(volume.plugin()),
              "volume %s needs one to be attached".formatted(volume.id())));
    }
    return Optional.empty();
  }

  private boolean hasController(String plugin) {
    return state.candidates().stream()
        .filter(Candidate::isReady)
        .flatMap(each -> each.node().profile().plugins().stream())
        .anyMatch(
            each -> each.plugin().equals(plugin) && each.healthy() && each.controller() != null);
  }

  private Optional<Obstacle> tiedElsewhere(Volume volume, int slot, Node node) {
    String source = volume.sourceFor(slot);
    return state
        .volumes()
        .nodeOf(new StickySlot(state.job(), group, slot, source))
        .filter(home -> volume.sticky() && !home.equals(node.id()))
        .map(home ->
            Obstacle.filtered(
                "sticky volume " + source,
                "the instance's data is on node "
                    + state
                        .candidate(home)
                        .map(each -> each.node().profile().name())
                        .orElse(home.toString())));
  }

  /** One that is stopping is no obstacle, since the newcomer waits for it. */
  private Optional<Obstacle> taken(VolumeClaim claim, Candidate candidate) {
    Collection<Candidate> hosts =
        claim.kind() == VolumeClaim.Kind.CSI ? state.holdersOf(claim) : List.of(candidate);
    for (Candidate host : hosts) {
      for (Claim other : host.claims().all()) {
        if (!other.stopping()
            && other.grant().volumes().stream()
                .anyMatch(held -> claim.excludes(held, host == candidate))) {
          // Whoever reads this may have no right to know the jobs of another namespace.
          String holder =
              other.job().namespace().equals(namespace())
                  ? other.job().id() + "." + other.group()
                  : "a job in another namespace";
          return Optional.of(
              Obstacle.exhausted(
                  "volume " + claim.source(),
                  "taken by %s on %s".formatted(holder, host.node().profile().name())));
        }
      }
    }
    return Optional.empty();
  }

  private Optional<Obstacle> overLimit(VolumeClaim claim, int slot, Candidate candidate) {
    long limit =
        candidate
            .node()
            .profile()
            .mounter(claim.plugin())
            .map(PluginInstance.NodeService::maxVolumes)
            .orElse(0L);
    if (limit == 0) {
      return Optional.empty();
    }
    Stream<VolumeClaim> held =
        candidate.claims().all().stream()
            .filter(each -> !each.stopping())
            .flatMap(each -> each.grant().volumes().stream());
    long needed =
        Stream.concat(held, claims(candidate.node(), slot).stream())
            .filter(each -> each.plugin().equals(claim.plugin()))
            .map(each -> List.of(each.namespace(), each.id()))
            .distinct()
            .count();
    return needed <= limit
        ? Optional.empty()
        : Optional.of(
            Obstacle.exhausted(
                "volumes of CSI plugin " + claim.plugin(), "the node takes at most " + limit));
  }

  private String namespace() {
    return state.job().namespace();
  }
}
