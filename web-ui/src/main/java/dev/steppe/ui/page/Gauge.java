package dev.steppe.ui.page;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile.Capacity;
import java.util.Collection;
import java.util.List;
import java.util.function.ToLongFunction;

/** How much of a resource is given to allocations. */
public record Gauge(String name, long used, long total, String words) {

  /** CPU, memory and disk of these nodes, and how much of each their allocations hold. */
  public static List<Gauge> of(Collection<Node> nodes, List<Allocation> onThem) {
    List<Grant> held =
        onThem.stream()
            .filter(Allocation::holdsResources)
            .map(allocation -> allocation.intent().grant())
            .toList();
    List<Capacity> offered = nodes.stream().map(node -> node.profile().capacity()).toList();
    return List.of(
        of("CPU", sum(held, Grant::cpuMhz), sum(offered, Capacity::cpuMhz), Unit.MHZ),
        of("Memory", sum(held, Grant::memoryMb), sum(offered, Capacity::memoryMb), Unit.MB),
        of("Disk", sum(held, Grant::diskMb), sum(offered, Capacity::diskMb), Unit.MB));
  }

  public long percent() {
    return total == 0 ? 0 : Math.ceilDiv(100 * used, total);
  }

  private static Gauge of(String name, long used, long total, Unit unit) {
    return new Gauge(name, used, total, unit.words(used) + " of " + unit.words(total));
  }

  private static <T> long sum(List<T> all, ToLongFunction<T> amount) {
    return all.stream().mapToLong(amount).sum();
  }
}
