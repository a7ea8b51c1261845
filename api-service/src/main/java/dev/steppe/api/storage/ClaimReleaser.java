package dev.steppe.api.storage;

import dev.steppe.api.node.Nodes;
import dev.steppe.api.node.StoredNode;
import dev.steppe.api.platform.background.PeriodicTask;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.volume.StoredClaim;
import dev.steppe.api.volume.StoredClaim.Stage;
import dev.steppe.api.volume.VolumeClaims;
import dev.steppe.api.volume.VolumeStore;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.PluginInstance;
import dev.steppe.core.volume.CsiVolume;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.wire.protocol.VolumeCalls;
import dev.steppe.wire.protocol.VolumeCalls.ClaimRef;
import dev.steppe.wire.protocol.VolumeCalls.ControllerCall;
import dev.steppe.wire.protocol.VolumeCalls.ControllerCall.Verb;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Takes CSI volumes back from allocations that have ended or were lost: unmounts, detaches,
 * forgets.
 */
@Component
class ClaimReleaser implements PeriodicTask {
  private static final Logger log = LoggerFactory.getLogger(ClaimReleaser.class);
  private static final Duration RETRY = Duration.ofSeconds(3);
  private static final Duration UNMOUNT = Duration.ofSeconds(30);

  private final Commits commits;
  private final VolumeClaims claims;
  private final VolumeStore volumes;
  private final VolumeSecrets secrets;
  private final CsiPlugins plugins;
  private final Nodes nodes;
  private final Clock clock;

  ClaimReleaser(
      Commits commits,
      VolumeClaims claims,
      VolumeStore volumes,
      VolumeSecrets secrets,
      CsiPlugins plugins,
      Nodes nodes,
      Clock clock) {
    this.commits = commits;
    this.claims = claims;
    this.volumes = volumes;
    this.secrets = secrets;
    this.plugins = plugins;
    this.nodes = nodes;
    this.clock = clock;
  }

  @Override
  public void run() {
    if (claims.due(clock.instant()).isEmpty()) {
      return;
    }
    List<StoredClaim> taken =
        commits.call(commit ->
            claims.due(commit.now()).stream().map(due -> lease(commit, due, due.stage())).toList());
    // Apart, so that a plugin that hangs holds up only its own volume.
    taken.forEach(claim -> Thread.startVirtualThread(() -> giveBack(claim)));
  }

  private void giveBack(StoredClaim taken) {
    StoredClaim claim = taken;
    try {
      CsiVolume volume =
          volumes
              .csi(claim.claim().namespace(), claim.claim().id())
              .orElseThrow(() -> Refusal.notFound("volume"))
              .value();
      Optional<Node> node = nodes.find(claim.node()).map(StoredNode::node);
      if (claim.stage() == Stage.IN_USE
          && node.filter(each -> each.status() == Node.Status.READY).isPresent()) {
        CsiPlugins.orRefuse(
            plugins.ask(
                claim.node(),
                VolumeCalls.UNMOUNT,
                new ClaimRef(claim.allocation(), claim.claim().name()),
                UNMOUNT));
      }
      PluginHosts plugin = plugins.of(volume.plugin());
      Optional<StoredClaim> attached =
          commits.call(commit -> unmounted(commit, taken, plugin.attaches(volume)));
      if (attached.isPresent()) {
        claim = attached.get();
        String providerNode =
            !claim.providerNode().isEmpty()
                ? claim.providerNode()
                : node.flatMap(each -> each.profile().mounter(volume.plugin()))
                    .map(PluginInstance.NodeService::id)
                    .orElse("");
        CsiPlugins.orRefuse(
            plugins.call(
                plugin,
                new ControllerCall(Verb.DETACH, volume, secrets.of(volume), providerNode, null),
                claim.node()));
        commits.run(commit ->
            Attachments.stillLeased(claims, attached.get())
                .ifPresent(done -> claims.remove(commit, done)));
      }
    } catch (RuntimeException e) {
      retryLater(claim, e);
    }
  }

  /**
   * The claim, if its volume must now be detached. While another on its node uses that, it must
   * not.
   */
  private Optional<StoredClaim> unmounted(Commit commit, StoredClaim taken, boolean attaches) {
    StoredClaim claim = Attachments.stillLeased(claims, taken).orElse(null);
    if (claim == null) {
      return Optional.empty();
    }
    boolean shared =
        claims.on(claim.claim().namespace(), claim.claim().id()).stream()
            .anyMatch(other ->
                !other.equals(claim)
                    && other.node().equals(claim.node())
                    && other.stage() == Stage.IN_USE);
    if (shared || !attaches) {
      claims.remove(commit, claim);
      return Optional.empty();
    }
    return Optional.of(lease(commit, claim, Stage.UNMOUNTED));
  }

  private StoredClaim lease(Commit commit, StoredClaim claim, Stage stage) {
    StoredClaim leased = claim.at(stage, Attachments.leaseFrom(commit));
    claims.save(commit, leased);
    return leased;
  }

  private void retryLater(StoredClaim claim, RuntimeException cause) {
    String problem =
        cause instanceof Refusal refusal
            ? refusal.getMessage()
            : "The server failed with " + cause.getClass().getSimpleName();
    if (!problem.equals(claim.problem())) {
      log.warn(
          "Cannot take volume {} back from node {} yet: {}",
          claim.claim().id(),
          claim.node(),
          problem);
    }
    try {
      commits.run(commit ->
          Attachments.stillLeased(claims, claim)
              .ifPresent(now ->
                  claims.save(
                      commit,
                      Copy.with(now, StoredClaim::problem, problem)
                          .at(now.stage(), commit.now().plus(RETRY)))));
    } catch (RuntimeException e) {
      log.debug("The lease on volume {} is left to run out", claim.claim().id(), e);
    }
  }
}
