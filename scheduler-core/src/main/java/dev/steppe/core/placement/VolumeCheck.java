package dev.steppe.core.placement;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.VolumeClaim;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Checks that the volumes of a decision's new allocations are still there, and still free. */
final class VolumeCheck {
  private VolumeCheck() {}

  static Optional<String> conflict(Fleet before, Collection<Allocation> changed) {
    List<Allocation> placed =
        changed.stream()
            .filter(each ->
                each.live() && !each.intent().grant().volumes().isEmpty() && before.isNew(each))
            .toList();
    if (placed.isEmpty()) {
      return Optional.empty();
    }
    Fleet after = before.apply(changed);
    return placed.stream()
        .flatMap(allocation ->
            allocation.intent().grant().volumes().stream()
                .flatMap(claim -> conflict(after, allocation, claim).stream()))
        .findFirst();
  }

  private static Optional<String> conflict(Fleet fleet, Allocation allocation, VolumeClaim claim) {
    if (!fleet.volumes().offers(claim, allocation.node())) {
      return Optional.of("volume %s has changed".formatted(claim.source()));
    }
    List<NodeSnapshot> hosts =
        claim.kind() == VolumeClaim.Kind.CSI
            ? fleet.hosts()
            : fleet.host(allocation.node()).stream().toList();
    for (NodeSnapshot host : hosts) {
      boolean sameNode = host.node().id().equals(allocation.node());
      for (Claim other : host.claims()) {
        boolean waitsForIt =
            other.stopping()
                && (claim.kind() == VolumeClaim.Kind.CSI
                    || allocation.intent().startAfter().contains(other.allocation()));
        if (!waitsForIt
            && !other.allocation().equals(allocation.id())
            && other.grant().volumes().stream().anyMatch(held -> claim.excludes(held, sameNode))) {
          return Optional.of("volume %s has been taken".formatted(claim.source()));
        }
      }
    }
    return Optional.empty();
  }
}
