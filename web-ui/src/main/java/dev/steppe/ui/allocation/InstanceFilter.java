package dev.steppe.ui.allocation;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Problem;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Which of a job's allocations its page lists, and in what order. Each part is "" for the default.
 *
 * @param find a part of an instance's name or its node's, or the start of its ID
 * @param show {@code with problems} or {@code current}
 * @param order {@code instance}, {@code node}, {@code restarts} or {@code newest}
 */
public record InstanceFilter(String find, String show, String order) {
  static final InstanceFilter NONE = new InstanceFilter("", "", "");

  private static final Comparator<Allocation> BY_INSTANCE =
      Comparator.comparing((Allocation allocation) -> allocation.job().id())
          .thenComparing(Allocation::group)
          .thenComparingInt(Allocation::slot)
          .thenComparing(Allocation::id);

  /** If so, past allocations are left out. */
  public boolean narrows() {
    return !find.isEmpty() || !show.isEmpty();
  }

  /**
   * {@code worst} gives an allocation's most urgent problem, and {@code node} the name of its node.
   */
  List<Allocation> apply(
      List<Allocation> current,
      Function<Allocation, Optional<Problem>> worst,
      Function<Allocation, String> node) {
    String sought = find.toLowerCase(Locale.ROOT);
    Comparator<Allocation> first =
        switch (order) {
          case "instance" -> BY_INSTANCE;
          case "node" -> Comparator.comparing(node);
          case "restarts" -> Comparator.comparingInt(each -> -AllocationLine.restartsOf(each));
          case "newest" -> Comparator.comparing(Allocation::createdAt).reversed();
          default ->
              Comparator.<Allocation, Problem.@Nullable Kind>comparing(
                      each -> worst.apply(each).map(Problem::kind).orElse(null),
                      Comparator.nullsLast(Comparator.naturalOrder()))
                  .thenComparing(each -> !each.live());
        };
    return current.stream()
        .filter(each -> !show.equals("with problems") || worst.apply(each).isPresent())
        .filter(each ->
            sought.isEmpty()
                || each.id().toString().startsWith(sought)
                || (each.name() + "\n" + node.apply(each))
                    .toLowerCase(Locale.ROOT)
                    .contains(sought))
        .sorted(first.thenComparing(BY_INSTANCE))
        .toList();
  }
}
