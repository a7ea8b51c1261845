package dev.steppe.agent.driver.docker;

import dev.steppe.core.cluster.Allocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The names and labels that tell one node's containers from all others on its engine. */
record ContainerLabels(UUID node) {
  private static final String NODE = "dev.steppe.node";
  private static final String ALLOCATION = "dev.steppe.allocation";
  private static final String BOOT = "dev.steppe.boot";
  private static final String THIS_BOOT = bootId();

  static String containerName(Allocation allocation, String task, int run) {
    String safe = task.replaceAll("[^\\w.-]", "_");
    String name = safe.equals(task) ? task : safe + "_" + Integer.toHexString(task.hashCode());
    return "steppe-%s-%s-%d".formatted(name, allocation.id(), run);
  }

  static String networkName(Allocation allocation) {
    return "steppe_network_" + allocation.id();
  }

  static boolean isFromEarlierBoot(JsonNode container) {
    return !container.path("Config").path("Labels").path(BOOT).asString("").equals(THIS_BOOT);
  }

  /** Ours win over a job's own, so that no job can claim another node's containers or hide. */
  Map<String, String> labels(Allocation allocation, String task, Map<String, String> own) {
    Map<String, String> labels = new HashMap<>(own);
    labels.put(NODE, node.toString());
    labels.put(ALLOCATION, allocation.id().toString());
    labels.put(BOOT, THIS_BOOT);
    labels.put("dev.steppe.namespace", allocation.job().namespace());
    labels.put("dev.steppe.job", allocation.job().id());
    labels.put("dev.steppe.group", allocation.group());
    labels.put("dev.steppe.task", task);
    return labels;
  }

  /** Removes this node's containers whose allocation the node no longer knows. */
  void sweep(Engine engine, Predicate<UUID> known) throws IOException, InterruptedException {
    String filter =
        JsonMapper.shared().writeValueAsString(Map.of("label", List.of(NODE + "=" + node)));
    for (JsonNode container :
        engine.get("/containers/json?all=1&filters=" + Engine.escaped(filter))) {
      String allocation = container.path("Labels").path(ALLOCATION).asString("");
      if (!allocation.isEmpty() && !known.test(UUID.fromString(allocation))) {
        engine.remove(container.path("Id").asString());
      }
    }
  }

  private static String bootId() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
    } catch (IOException notLinux) {
      return "";
    }
  }
}
