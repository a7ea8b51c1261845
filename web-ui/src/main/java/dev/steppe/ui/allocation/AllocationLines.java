package dev.steppe.ui.allocation;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Problem;
import dev.steppe.ui.page.Listing;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;

/**
 * Puts allocations into a table: those with problems first, and the past ones last, with the newest
 * first.
 */
@Component
public class AllocationLines {
  private final Allocations allocations;
  private final Nodes nodes;
  private final Clock clock;

  AllocationLines(Allocations allocations, Nodes nodes, Clock clock) {
    this.allocations = allocations;
    this.nodes = nodes;
    this.clock = clock;
  }

  /** The current allocations, and after them the job's past ones. */
  public Listing<AllocationLine> ofJob(
      StoredJob job, List<Problem> problems, InstanceFilter filter) {
    List<Allocation> current = chosen(allocations.currentOf(job), problems, filter);
    return Listing.of(
        "allocations",
        current.size() + (filter.narrows() ? 0 : allocations.countPastOf(job)),
        (offset, limit) -> {
          List<Allocation> shown =
              new ArrayList<>(current.stream().skip(offset).limit(limit).toList());
          allocations
              .pastOf(job, Math.max(0, offset - current.size()), limit - shown.size())
              .forEach(past -> shown.add(past.allocation()));
          return lines(shown, problems);
        });
  }

  /** What a node holds, and after that what has ended on it, as far as the caller may read them. */
  public Listing<AllocationLine> onNode(
      UUID node, List<StoredAllocation> held, List<Problem> problems) {
    Caller caller = Caller.current();
    Stream<Allocation> all =
        Stream.concat(
            chosen(held, problems, InstanceFilter.NONE).stream(),
            allocations.endedOn(node).map(StoredAllocation::allocation));
    return Listing.of(
        "allocations",
        all.filter(each -> caller.can(Capability.READ_JOB, each.job().namespace())),
        shown -> lines(shown, problems));
  }

  /** {@code problems} may be about other allocations too. */
  public List<AllocationLine> lines(List<Allocation> shown, List<Problem> problems) {
    Function<Allocation, String> node = nodeNames(shown);
    Map<UUID, List<Problem>> byInstance = byInstance(problems);
    Instant now = clock.instant();
    return shown.stream()
        .map(each ->
            AllocationLine.of(
                each, node.apply(each), byInstance.getOrDefault(each.id(), List.of()), now))
        .toList();
  }

  private List<Allocation> chosen(
      List<StoredAllocation> stored, List<Problem> problems, InstanceFilter filter) {
    List<Allocation> all = stored.stream().map(StoredAllocation::allocation).toList();
    Map<UUID, List<Problem>> byInstance = byInstance(problems);
    var node = SingletonSupplier.of(() -> nodeNames(all));
    return filter.apply(
        all,
        each -> Optional.ofNullable(byInstance.get(each.id())).map(List::getFirst),
        each -> node.obtain().apply(each));
  }

  private Function<Allocation, String> nodeNames(List<Allocation> placed) {
    Map<UUID, Node> hosts = nodes.load(placed.stream().map(Allocation::node).toList());
    return each ->
        Optional.ofNullable(hosts.get(each.node()))
            .map(node -> node.profile().name())
            .orElse("(removed)");
  }

  /** A failed release names an instance as it was then. */
  private static Map<UUID, List<Problem>> byInstance(List<Problem> problems) {
    return problems.stream()
        .filter(problem -> problem.instance() != null && problem.deployment() == null)
        .collect(Collectors.groupingBy(problem -> Objects.requireNonNull(problem.instance()).id()));
  }
}
