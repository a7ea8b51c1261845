package dev.steppe.core.volume;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.VolumeClaim;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/** The registered volumes, and the nodes to which sticky slots are tied. Immutable. */
public final class VolumeCatalog {
  public static final VolumeCatalog EMPTY = of(List.of(), List.of(), Map.of());

  private record CsiKey(String namespace, String id) {}

  private record HostKey(String namespace, UUID node, String name) {}

  private final Map<CsiKey, CsiVolume> csi;
  private final Map<HostKey, DynamicVolume> dynamic;
  private final Map<StickySlot, UUID> sticky;

  private VolumeCatalog(
      Map<CsiKey, CsiVolume> csi,
      Map<HostKey, DynamicVolume> dynamic,
      Map<StickySlot, UUID> sticky) {
    this.csi = csi;
    this.dynamic = dynamic;
    this.sticky = sticky;
  }

  public static VolumeCatalog of(
      Collection<CsiVolume> csi, Collection<DynamicVolume> dynamic, Map<StickySlot, UUID> sticky) {
    return new VolumeCatalog(
        csi.stream()
            .collect(
                Collectors.toMap(each -> new CsiKey(each.namespace(), each.id()), each -> each)),
        dynamic.stream()
            .collect(
                Collectors.toMap(
                    each -> new HostKey(each.namespace(), each.node(), each.name()), each -> each)),
        Map.copyOf(sticky));
  }

  public Optional<CsiVolume> csi(String namespace, String id) {
    return Optional.ofNullable(csi.get(new CsiKey(namespace, id)));
  }

  public Optional<DynamicVolume> dynamic(String namespace, UUID node, String name) {
    return Optional.ofNullable(dynamic.get(new HostKey(namespace, node, name)));
  }

  public Optional<UUID> nodeOf(StickySlot slot) {
    return Optional.ofNullable(sticky.get(slot));
  }

  /**
   * Whether a claim may be taken: its volume is still the one that was found, and not on its way
   * out.
   */
  public boolean offers(VolumeClaim claim, UUID node) {
    var access = new VolumeAccess(claim.mode(), false);
    return switch (claim.kind()) {
      case STATIC -> true;
      case DYNAMIC ->
          dynamic(claim.namespace(), node, claim.source())
              .filter(volume -> volume.ready() && volume.id().toString().equals(claim.id()))
              .isPresent();
      case CSI ->
          csi(claim.namespace(), claim.id())
              .filter(volume ->
                  !volume.deleting()
                      && volume.plugin().equals(claim.plugin())
                      && volume.capabilities().contains(access))
              .isPresent();
    };
  }

  /** This catalog once the slots of new allocations are tied to their sticky volumes. */
  public VolumeCatalog with(Collection<Allocation> placed) {
    Map<StickySlot, UUID> tied = new HashMap<>();
    for (Allocation allocation : placed) {
      allocation.intent().grant().volumes().stream()
          .filter(VolumeClaim::sticky)
          .forEach(claim -> tied.put(StickySlot.of(allocation, claim), allocation.node()));
    }
    if (tied.isEmpty()) {
      return this;
    }
    tied.putAll(sticky);
    return new VolumeCatalog(csi, dynamic, tied);
  }
}
