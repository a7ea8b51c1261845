package dev.steppe.ui.allocation;

import dev.steppe.api.node.Nodes;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import dev.steppe.ui.page.Listing;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Puts allocations into a table: the live ones by slot, then the rest with the newest first. */
@Component
public class AllocationLines {
  private static final Comparator<Allocation> ORDER =
      Comparator.comparing(
              (Allocation allocation) -> allocation.live() ? Instant.MAX : allocation.createdAt())
          .reversed()
          .thenComparing(allocation -> allocation.job().id())
          .thenComparing(Allocation::group)
          .thenComparingInt(Allocation::slot)
          .thenComparing(Allocation::id);

  private final Nodes nodes;
  private final Clock clock;

  AllocationLines(Nodes nodes, Clock clock) {
    this.nodes = nodes;
    this.clock = clock;
  }

  public Listing<AllocationLine> listing(List<Allocation> all) {
    return Listing.of("allocations", all.stream().sorted(ORDER).toList(), this::lines);
  }

  public List<AllocationLine> lines(List<Allocation> shown) {
    Map<UUID, Node> hosts = nodes.load(shown.stream().map(Allocation::node).toList());
    Instant now = clock.instant();
    return shown.stream()
        .map(allocation -> {
          Node node = hosts.get(allocation.node());
          return AllocationLine.of(
              allocation, node == null ? "(removed)" : node.profile().name(), now);
        })
        .toList();
  }
}
