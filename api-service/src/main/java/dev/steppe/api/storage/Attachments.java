package dev.steppe.api.storage;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.AssignedAllocation;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.volume.StoredClaim;
import dev.steppe.api.volume.StoredClaim.Stage;
import dev.steppe.api.volume.VolumeClaims;
import dev.steppe.api.volume.VolumeStore;
import dev.steppe.core.cluster.VolumeClaim;
import dev.steppe.core.volume.CsiVolume;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Volume;
import dev.steppe.wire.protocol.VolumeCalls.Attachment;
import dev.steppe.wire.protocol.VolumeCalls.ClaimRef;
import dev.steppe.wire.protocol.VolumeCalls.ControllerCall;
import dev.steppe.wire.protocol.VolumeCalls.ControllerCall.Verb;
import dev.steppe.wire.protocol.VolumeCalls.Problem;
import dev.steppe.wire.protocol.VolumeCalls.Result;
import dev.steppe.wire.protocol.VolumeCalls.Secrets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Component;

/**
 * Lets a node mount a CSI volume, once every claim that excludes its own has left the volume. The
 * claim is marked before the plugin is called, so whatever a dead server began is undone later.
 */
@Component
public class Attachments {
  /** Longer than any call to a plugin that is made under it. */
  static final Duration LEASE = Duration.ofSeconds(40);

  private final Commits commits;
  private final VolumeClaims claims;
  private final VolumeStore volumes;
  private final VolumeSecrets secrets;
  private final CsiPlugins plugins;
  private final Allocations allocations;
  private final Clock clock;

  Attachments(
      Commits commits,
      VolumeClaims claims,
      VolumeStore volumes,
      VolumeSecrets secrets,
      CsiPlugins plugins,
      Allocations allocations,
      Clock clock) {
    this.commits = commits;
    this.claims = claims;
    this.volumes = volumes;
    this.secrets = secrets;
    this.plugins = plugins;
    this.allocations = allocations;
    this.clock = clock;
  }

  public Attachment attach(UUID node, ClaimRef ref) {
    try {
      return attempt(node, ref);
    } catch (Refusal refusal) {
      return Attachment.refused(new Problem(refusal.getMessage(), true));
    }
  }

  private Attachment attempt(UUID node, ClaimRef ref) {
    // Looked at before the lock is taken, since a node that waits asks every second.
    VolumeClaim claim = admissible(node, ref, clock.instant()).claim();
    AssignedAllocation owner =
        allocations.assigned(allocations.load(List.of(ref.allocation()))).stream()
            .findFirst()
            .orElseThrow(() -> Refusal.notFound("alloc"));
    CsiVolume registered =
        volumes
            .csi(claim.namespace(), claim.id())
            .orElseThrow(() -> Refusal.invalid("it is not registered"))
            .value();
    Volume.MountOptions options =
        owner.job().group(owner.allocation().group()).stream()
            .flatMap(group -> group.volumes().stream())
            .filter(each -> each.name().equals(ref.name()))
            .findFirst()
            .map(Volume::mountOptions)
            .orElse(new Volume.MountOptions("", List.of()));
    CsiVolume volume =
        options.fsType().isEmpty()
            ? registered
            : Copy.with(registered, CsiVolume::fsType, options.fsType());
    Secrets stored = secrets.of(volume);
    Secrets given =
        options.mountFlags().isEmpty()
            ? stored
            : new Secrets(stored.values(), options.mountFlags());
    String providerNode =
        owner
            .node()
            .profile()
            .mounter(volume.plugin())
            .orElseThrow(() ->
                Refusal.invalid(
                    "CSI plugin %s is not healthy on this node".formatted(volume.plugin())))
            .id();
    PluginHosts plugin = plugins.of(volume.plugin());
    boolean attaches = plugin.attaches(volume);
    if (attaches && PluginHosts.healthy(plugin.controllers()) == 0) {
      throw Refusal.invalid("CSI plugin %s has no healthy controller".formatted(volume.plugin()));
    }
    StoredClaim taken =
        commits.call(commit -> {
          StoredClaim mine =
              Copy.with(
                      admissible(node, ref, commit.now()), StoredClaim::providerNode, providerNode)
                  .at(Stage.IN_USE, attaches ? leaseFrom(commit) : Instant.EPOCH);
          claims.save(commit, mine);
          if (attaches) {
            remember(commit, volume);
          }
          return mine;
        });
    if (!attaches) {
      return new Attachment(null, volume, given, Map.of());
    }
    Result result =
        plugins.call(
            plugin,
            new ControllerCall(Verb.ATTACH, volume, given, providerNode, claim.mode()),
            node);
    boolean stillMine =
        commits.call(commit -> {
          Optional<StoredClaim> now = stillLeased(claims, taken);
          now.ifPresent(found -> claims.save(commit, found.at(found.stage(), Instant.EPOCH)));
          return now.filter(StoredClaim::held).isPresent();
        });
    if (!stillMine) {
      throw Refusal.invalid("its claim changed while it was being attached");
    }
    return result.problem() == null
        ? new Attachment(null, volume, given, result.context())
        : Attachment.refused(result.problem());
  }

  /** So that it is detached even if its controller is away by then. */
  private void remember(Commit commit, CsiVolume volume) {
    volumes
        .csi(volume.namespace(), volume.id())
        .map(Stored::value)
        .filter(stored -> !stored.attaches())
        .ifPresent(stored -> volumes.save(commit, Copy.with(stored, CsiVolume::attaches, true)));
  }

  private StoredClaim admissible(UUID node, ClaimRef ref, Instant now) {
    StoredClaim mine =
        claims
            .find(ref.allocation(), ref.name())
            .filter(found ->
                found.held()
                    && found.node().equals(node)
                    && found.claim().kind() == VolumeClaim.Kind.CSI)
            .orElseThrow(() -> Refusal.invalid("the allocation has no claim on it"));
    if (mine.busyUntil().isAfter(now)) {
      throw Refusal.invalid("it is being attached");
    }
    for (StoredClaim other : claims.on(mine.claim().namespace(), mine.claim().id())) {
      if (other.holdsUp(mine)) {
        throw Refusal.invalid(
            "allocation %.8s on node %.8s %s"
                .formatted(
                    other.allocation(),
                    other.node(),
                    other.held()
                        ? "still uses it"
                        : ("has yet to give it back. " + other.problem()).strip()));
      }
    }
    return mine;
  }

  /**
   * As the database will give it back, since its end is also what tells one lease from the next.
   */
  static Instant leaseFrom(Commit commit) {
    return commit.now().plus(LEASE).truncatedTo(ChronoUnit.MICROS);
  }

  /** The claim as it stands, unless another server has taken it over. */
  static Optional<StoredClaim> stillLeased(VolumeClaims claims, StoredClaim taken) {
    return claims
        .find(taken.allocation(), taken.claim().name())
        .filter(now -> now.busyUntil().equals(taken.busyUntil()));
  }
}
