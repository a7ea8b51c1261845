package dev.steppe.core.schedule;

import static java.util.Objects.requireNonNull;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Intent.Event;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns canaries into regular allocations, and their version into the one that a group runs. */
final class Promotion {

  private Promotion() {}

  /** The groups whose canaries are not yet promoted. */
  static List<String> waiting(Deployment deployment) {
    return deployment.groups().entrySet().stream()
        .filter(group -> group.getValue().awaitsPromotion())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Groups without canaries have no say. */
  static boolean isAutomatic(Deployment deployment) {
    return deployment.groups().values().stream()
        .filter(Deployment.Group::awaitsPromotion)
        .allMatch(Deployment.Group::autoPromote);
  }

  /** Why these groups cannot be promoted now; empty if they can. */
  static List<String> objections(WorkingState state, Deployment deployment, List<String> groups) {
    List<String> objections = new ArrayList<>();
    Deployment counted = DeploymentWatcher.counted(state, deployment);
    for (String name : groups) {
      Deployment.Group group = requireNonNull(counted.groups().get(name));
      if (group.counts().healthy() < group.desiredCanaries()) {
        objections.add(
            "Task group \"%s\" has %d/%d healthy allocations"
                .formatted(name, group.counts().healthy(), group.desiredCanaries()));
      }
    }
    return objections;
  }

  static void promote(WorkingState state, Deployment deployment, List<String> groups) {
    Deployment next = DeploymentWatcher.counted(state, deployment);
    for (String name : groups) {
      int count = state.current().job().group(name).orElseThrow().count();
      state.promote(name, deployment.version(), count);
      handOverSlots(state, name, count);
      Deployment.Group group = requireNonNull(next.groups().get(name));
      next = next.withGroup(name, group.withPromotedAt(state.now()));
    }
    state.put(state.paused() ? next : DeploymentTransitions.running(next));
  }

  private static void handOverSlots(WorkingState state, String group, int count) {
    Reason promoted = Reason.of(Reason.Kind.PROMOTED);
    Map<Integer, Allocation> regulars = new HashMap<>();
    for (Allocation holder : state.holders(group, Role.REGULAR)) {
      regulars.put(holder.slot(), holder);
    }
    for (Allocation canary : state.holders(group, Role.CANARY)) {
      if (canary.slot() >= count) {
        AllocationStops.retire(state, canary, Reason.of(Reason.Kind.SCALED_DOWN));
        continue;
      }
      Allocation old = regulars.get(canary.slot());
      if (old != null) {
        List<String> fields =
            state.diff(group, old.intent().version(), canary.intent().version()).reason().fields();
        Allocation retired = AllocationStops.retire(state, old, Reason.of(promoted.kind(), fields));
        state.put(retired, retired.intent().withNext(canary.id()));
      }
      Intent regular =
          canary.intent().withRole(Role.REGULAR).after(Event.Kind.PROMOTED, promoted, state.now());
      state.record(new Action.Promote(state.put(canary, regular), promoted));
    }
  }
}
