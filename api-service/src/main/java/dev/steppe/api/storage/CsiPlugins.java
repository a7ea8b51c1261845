package dev.steppe.api.storage;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.AssignedAllocation;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.node.StoredNode;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.storage.PluginHosts.Host;
import dev.steppe.api.task.NodeProxy;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.PluginInstance;
import dev.steppe.core.volume.CsiVolume;
import dev.steppe.jobspec.job.Task;
import dev.steppe.wire.protocol.VolumeCalls;
import dev.steppe.wire.protocol.VolumeCalls.ControllerCall;
import dev.steppe.wire.protocol.VolumeCalls.ControllerCall.Verb;
import dev.steppe.wire.protocol.VolumeCalls.Problem;
import dev.steppe.wire.protocol.VolumeCalls.Result;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Finds CSI plugins in what the nodes advertise, and calls their controllers. */
@Component
record CsiPlugins(Nodes nodes, Allocations allocations, NodeProxy proxy) {
  /** What a node gets on top of its plugin's deadline. */
  static final Duration MARGIN = Duration.ofSeconds(5);

  /**
   * By ID. A controller is sent secrets, so a node is believed only about what it was told to run.
   */
  Map<String, PluginHosts> all() {
    List<Node> hosts =
        nodes.list("").stream()
            .map(StoredNode::node)
            .filter(node -> !node.profile().plugins().isEmpty())
            .toList();
    List<UUID> named =
        hosts.stream()
            .flatMap(node -> node.profile().plugins().stream())
            .map(PluginInstance::allocation)
            .toList();
    Map<UUID, AssignedAllocation> assigned =
        allocations.assigned(allocations.load(named)).stream()
            .collect(Collectors.toMap(each -> each.stored().id(), each -> each));
    Map<String, List<Host>> byPlugin = new TreeMap<>();
    for (Node node : hosts) {
      for (PluginInstance instance : node.profile().plugins()) {
        AssignedAllocation allocation = assigned.get(instance.allocation());
        if (allocation != null
            && allocation.node().id().equals(node.id())
            && runs(allocation, instance)) {
          byPlugin
              .computeIfAbsent(instance.plugin(), _ -> new ArrayList<>())
              .add(new Host(node, instance, allocation));
        }
      }
    }
    Map<String, PluginHosts> plugins = new TreeMap<>();
    byPlugin.forEach((id, found) -> plugins.put(id, new PluginHosts(id, found)));
    return plugins;
  }

  PluginHosts of(String id) {
    return all().getOrDefault(id, new PluginHosts(id, List.of()));
  }

  /**
   * Calls a controller: one on the node concerned, or else near the volume, since its storage may
   * be local.
   */
  Result call(PluginHosts plugin, ControllerCall call, @Nullable UUID concerned) {
    List<Host> controllers =
        new ArrayList<>(plugin.controllers().stream().filter(Host::healthy).toList());
    // So that one whose agent does not answer is not asked every time.
    Collections.shuffle(controllers);
    if (call.verb() == Verb.CREATE) {
      // A repeated request must find the volume that the first one made.
      controllers.sort(Comparator.comparing(each -> each.node().id()));
    }
    return controllers.stream()
        .min(
            Comparator.comparing((Host each) -> !each.node().id().equals(concerned))
                .thenComparing(each -> !isNear(each, call.volume())))
        .map(host ->
            ask(
                host.node().id(),
                VolumeCalls.CONTROLLER,
                call,
                call.verb().deadline().plus(MARGIN)))
        .orElseGet(() ->
            Result.failed(
                new Problem(
                    "CSI plugin %s has no healthy controller".formatted(plugin.id()), true)));
  }

  /** Calls one of a node's routes for volumes. */
  Result ask(UUID node, String route, Object message, Duration timeout) {
    try {
      return proxy.call(node, route, message, Result.class, timeout);
    } catch (Refusal refusal) {
      return Result.failed(new Problem(refusal.getMessage(), true));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Refusal(Refusal.Kind.UNAVAILABLE, "The server is stopping.");
    }
  }

  /** The result, or else its problem as a refusal. */
  static Result orRefuse(Result result) {
    Problem problem = result.problem();
    if (problem != null) {
      throw new Refusal(
          problem.passing() ? Refusal.Kind.UNAVAILABLE : Refusal.Kind.INVALID, problem.message());
    }
    return result;
  }

  private static boolean isNear(Host controller, CsiVolume volume) {
    return controller
        .node()
        .profile()
        .mounter(volume.plugin())
        .filter(node -> volume.isReachableFrom(node.topology()))
        .isPresent();
  }

  private static boolean runs(AssignedAllocation assigned, PluginInstance instance) {
    Allocation allocation = assigned.allocation();
    return allocation.holdsResources()
        && assigned
            .job()
            .group(allocation.group())
            .flatMap(group -> group.task(instance.task()))
            .map(Task::csiPlugin)
            .filter(spec ->
                spec.id().equals(instance.plugin())
                    && (spec.controls() || instance.controller() == null))
            .isPresent();
  }
}
