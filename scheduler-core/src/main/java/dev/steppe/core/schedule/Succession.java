package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.placement.Claim;
import dev.steppe.core.placement.NodeSnapshot;
import dev.steppe.core.schedule.AllocationChanges.SlotKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps a slot from running twice: a new allocation is withheld until each earlier one of its slot
 * has exited, or is on a node that does not answer. A service's canaries and incoming instances
 * have slots of their own.
 *
 * <p>Only allocations that were told to stop are waited for, and those wait for nothing, so no wait
 * is circular.
 */
record Succession(WorkingState state) {

  /** After reconciling: says whom each allocation that no node has been told of must wait for. */
  void settle() {
    List<Allocation> newcomers =
        state.allocations(each -> (each.withheld() || state.isNew(each)) && Slots.isAtWork(each));
    if (newcomers.isEmpty()) {
      return;
    }
    Map<SlotKey, List<Allocation>> leaving =
        state.allocations(this::isLeaving).stream().collect(Collectors.groupingBy(this::slotOf));
    List<Purged> purged = purged();
    for (Allocation newcomer : newcomers) {
      List<UUID> awaited =
          Stream.concat(
                  leaving.getOrDefault(slotOf(newcomer), List.of()).stream().map(Allocation::id),
                  purged.stream()
                      .filter(each -> precedes(each, newcomer))
                      .map(each -> each.claim().allocation()))
              .sorted()
              .toList();
      if (!awaited.equals(newcomer.intent().awaits())) {
        state.put(newcomer, newcomer.intent().awaiting(awaited, state.now()));
      }
    }
  }

  /** One that was given up as lost counts again once its node is back. */
  private boolean isLeaving(Allocation allocation) {
    return !allocation.live()
        && !allocation.report().status().ended()
        && state.isOnReadyNode(allocation);
  }

  private SlotKey slotOf(Allocation allocation) {
    return state.type().runsOnEveryNode()
        ? new SlotKey(allocation.group(), Intent.Role.REGULAR, 0, allocation.node())
        : new SlotKey(allocation.group(), allocation.intent().role(), allocation.slot(), null);
  }

  /** An allocation of a purged job of the same name. Only its claim on its node is still known. */
  private record Purged(UUID node, Claim claim) {}

  private List<Purged> purged() {
    List<Purged> purged = new ArrayList<>();
    for (NodeSnapshot host : state.hostsOfJob()) {
      for (Claim claim : host.claims()) {
        if (claim.stopping()
            && claim.job().equals(state.key())
            && state.allocation(claim.allocation()).isEmpty()
            && host.node().status() == Node.Status.READY) {
          purged.add(new Purged(host.node().id(), claim));
        }
      }
    }
    return purged;
  }

  /** A claim names no slot, so it stands for any of its group. */
  private boolean precedes(Purged purged, Allocation newcomer) {
    return purged.claim().group().equals(newcomer.group())
        && (!state.type().runsOnEveryNode() || purged.node().equals(newcomer.node()));
  }
}
