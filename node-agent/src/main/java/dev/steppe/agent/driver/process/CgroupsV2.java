package dev.steppe.agent.driver.process;

import dev.steppe.core.cluster.Grant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Version 2 of control groups: one hierarchy for all controllers. */
final class CgroupsV2 extends Cgroups {
  private static final String CONTROLLERS = "cgroup.controllers";
  private static final long MHZ_PER_WEIGHT = 10;
  private static final long MAX_WEIGHT = 10_000;

  private final Path parent;

  CgroupsV2(Path parent) {
    this.parent = parent;
  }

  @Override
  Optional<String> open() {
    if (!Files.exists(parent.resolveSibling(CONTROLLERS))) {
      return Optional.of(parent + " is not in a cgroup hierarchy");
    }
    try {
      Files.createDirectories(parent);
      List<String> offered =
          List.of(Files.readString(parent.resolve(CONTROLLERS)).strip().split(" "));
      if (!offered.containsAll(List.of("cpu", "memory"))) {
        return Optional.of(parent + " lacks the cpu or memory controller");
      }
      Files.writeString(
          parent.resolve("cgroup.subtree_control"),
          offered.contains("cpuset") ? "+cpu +memory +cpuset" : "+cpu +memory");
      // Moving a process also takes the right to write to a group above both its old and new one.
      return Files.isWritable(parent.resolveSibling("cgroup.procs"))
          ? Optional.empty()
          : Optional.of("the agent may not move processes to " + parent);
    } catch (IOException e) {
      return Optional.of("the agent may not manage " + parent);
    }
  }

  @Override
  List<Path> folders(String group) {
    return List.of(parent.resolve(group));
  }

  @Override
  void create(String group, Grant.@Nullable TaskShare share) throws IOException {
    Path folder = Files.createDirectories(parent.resolve(group));
    if (share == null) {
      return;
    }
    Files.writeString(folder.resolve("memory.max"), memoryLimit(share, "max"));
    Files.writeString(
        folder.resolve("cpu.weight"),
        "" + Math.clamp(share.cpuMhz() / MHZ_PER_WEIGHT, 1, MAX_WEIGHT));
    setIfOffered(folder.resolve("memory.swap.max"), "0");
    if (!share.cores().isEmpty()) {
      setIfOffered(folder.resolve("cpuset.cpus"), cores(share));
    }
  }
}
