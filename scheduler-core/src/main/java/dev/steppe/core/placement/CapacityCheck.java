package dev.steppe.core.placement;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile.Capacity;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Checks that the grants of a decision still fit a node that may have changed since. */
final class CapacityCheck {

  private CapacityCheck() {}

  static Optional<String> conflict(Optional<NodeSnapshot> host, List<Allocation> changed) {
    List<Claim> granted =
        changed.stream()
            .filter(Allocation::holdsResources)
            .map(Claim::of)
            .filter(claim -> !claim.stopping() && host.map(h -> isNewOn(h, claim)).orElse(true))
            .toList();
    if (granted.isEmpty()) {
      return Optional.empty();
    }
    if (host.isEmpty()) {
      return Optional.of("node %s is gone".formatted(changed.getFirst().node()));
    }
    Node node = host.get().node();
    var after = host.get().nodeClaims().copy();
    changed.stream().filter(allocation -> !after.reflects(allocation)).forEach(after::apply);
    return conflict(host.get(), after, granted)
        .map(why -> "node %s %s".formatted(node.profile().name(), why));
  }

  private static boolean isNewOn(NodeSnapshot host, Claim claim) {
    Claim before = host.nodeClaims().claim(claim.allocation());
    return before == null || before.stopping() || !before.grant().equals(claim.grant());
  }

  private static Optional<String> conflict(
      NodeSnapshot host, NodeClaims after, List<Claim> granted) {
    boolean anyPlaced =
        granted.stream().anyMatch(claim -> host.nodeClaims().claim(claim.allocation()) == null);
    if (anyPlaced && !host.node().acceptsWork()) {
      return Optional.of("no longer takes work");
    }
    Capacity capacity = host.node().profile().capacity();
    for (Resource resource : Resource.values()) {
      if (isOvercommitted(host.nodeClaims(), after, resource, resource.of(capacity))) {
        return Optional.of("has run out of " + resource.dimension());
      }
    }
    for (Claim claim : granted) {
      Optional<String> taken =
          taken(after::onPort, claim.ports(), claim)
              .map(port -> "has given away port " + port)
              .or(() ->
                  taken(after::onCore, claim.cores(), claim)
                      .map(core -> "has given away core " + core))
              .or(() ->
                  taken(after::onDevice, claim.grant().devices(), claim)
                      .map(device -> "has given away device " + device));
      if (taken.isPresent()) {
        return taken;
      }
    }
    return Optional.empty();
  }

  /** A node that shrank may be over its capacity already; a decision must only not add to that. */
  private static boolean isOvercommitted(
      NodeClaims before, NodeClaims after, Resource resource, long capacity) {
    if (after.usage().held(resource) <= capacity) {
      return false;
    }
    return after.usage().wanted(resource) > Math.max(capacity, before.usage().wanted(resource))
        || peak(after, resource) > Math.max(capacity, peak(before, resource));
  }

  private static long peak(NodeClaims claims, Resource resource) {
    return new StoppingCapacity(claims, resource).peak(claims.usage().held(resource));
  }

  private static <T> Optional<T> taken(Function<T, List<Claim>> holders, List<T> own, Claim claim) {
    return own.stream()
        .filter(one -> holders.apply(one).stream().anyMatch(other -> clash(claim, other)))
        .findFirst();
  }

  private static boolean clash(Claim claim, Claim other) {
    return !other.allocation().equals(claim.allocation())
        && !(other.stopping() && claim.startAfter().contains(other.allocation()));
  }
}
