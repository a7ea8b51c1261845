package dev.steppe.api.storage;

import dev.steppe.api.allocation.AssignedAllocation;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.PluginInstance;
import dev.steppe.core.volume.CsiVolume;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;

/** The tasks that run one CSI plugin. */
record PluginHosts(String id, List<Host> all) {

  record Host(Node node, PluginInstance instance, AssignedAllocation allocation) {
    boolean healthy() {
      return instance.healthy() && node.status() == Node.Status.READY;
    }
  }

  List<Host> controllers() {
    return all.stream().filter(each -> each.instance().controller() != null).toList();
  }

  List<Host> mounters() {
    return all.stream().filter(each -> each.instance().node() != null).toList();
  }

  static int healthy(List<Host> hosts) {
    return (int) hosts.stream().filter(Host::healthy).count();
  }

  boolean can(Predicate<PluginInstance.ControllerService> ability) {
    return all.stream()
        .map(each -> each.instance().controller())
        .filter(Objects::nonNull)
        .anyMatch(ability);
  }

  /** Whether a controller has to attach the volume before a node can mount it. */
  boolean attaches(CsiVolume volume) {
    return volume.attaches() || can(PluginInstance.ControllerService::attaches);
  }

  /** What the plugin says of itself, or empty if it has never answered. */
  String says(Function<PluginInstance, String> field) {
    return all.stream()
        .map(Host::instance)
        .map(field)
        .filter(text -> !text.isEmpty())
        .findFirst()
        .orElse("");
  }
}
