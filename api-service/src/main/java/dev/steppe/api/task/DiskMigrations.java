package dev.steppe.api.task;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Passes an {@code ephemeral_disk} from one node to the next, since nodes do not talk to each
 * other.
 */
@Component
public class DiskMigrations {
  private final Allocations allocations;
  private final Nodes nodes;
  private final NodeProxy proxy;

  DiskMigrations(Allocations allocations, Nodes nodes, NodeProxy proxy) {
    this.allocations = allocations;
    this.nodes = nodes;
    this.proxy = proxy;
  }

  /**
   * Answers a node with the disk of the latest predecessor that has one, of an allocation of its
   * own.
   */
  public void send(UUID node, UUID heir, HttpServletResponse response) throws InterruptedException {
    Allocation asking =
        allocations.assigned(allocations.load(List.of(heir))).stream()
            .filter(each -> each.allocation().node().equals(node) && each.awaitsDisk())
            .findFirst()
            .orElseThrow(() ->
                Refusal.invalid("The node has no allocation of that ID which waits for a disk."))
            .allocation();
    for (Allocation before = previous(asking); before != null; before = previous(before)) {
      boolean reachable =
          nodes
              .find(before.node())
              .filter(stored -> stored.node().status() == Node.Status.READY)
              .isPresent();
      if (reachable
          && proxy.forwardIfFound(
              before.node(), "/v1/client/allocation/%s/disk".formatted(before.id()), response)) {
        return;
      }
      // What is older than a disk that was used is out of date.
      if (before.report().tasks().values().stream().anyMatch(task -> task.startedAt() != null)) {
        break;
      }
    }
    response.setStatus(HttpServletResponse.SC_NO_CONTENT);
  }

  private @Nullable Allocation previous(Allocation allocation) {
    return Optional.ofNullable(allocation.previous())
        .flatMap(allocations::find)
        .map(StoredAllocation::allocation)
        .orElse(null);
  }
}
