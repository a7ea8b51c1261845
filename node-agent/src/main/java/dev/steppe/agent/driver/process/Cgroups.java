package dev.steppe.agent.driver.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.steppe.agent.driver.Launch;
import dev.steppe.core.cluster.Grant;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Limits tasks' memory and CPU with version 2 of Linux's control groups.
 *
 * @param parent the group under which each run gets its own
 * @param problem why there are no limits on this host
 */
record Cgroups(Path parent, Optional<String> problem) {
  private static final String CONTROLLERS = "cgroup.controllers";
  private static final long MEGABYTE = 1024 * 1024;
  private static final long MHZ_PER_WEIGHT = 10;
  private static final long MAX_WEIGHT = 10_000;

  static Cgroups open(Path parent) {
    if (!Files.exists(parent.resolveSibling(CONTROLLERS))) {
      return new Cgroups(parent, Optional.of(parent + " is not in a cgroup v2 hierarchy"));
    }
    try {
      Files.createDirectories(parent);
      List<String> offered =
          List.of(Files.readString(parent.resolve(CONTROLLERS)).strip().split(" "));
      if (!offered.containsAll(List.of("cpu", "memory"))) {
        return new Cgroups(parent, Optional.of(parent + " lacks the cpu or memory controller"));
      }
      Files.writeString(
          parent.resolve("cgroup.subtree_control"),
          offered.contains("cpuset") ? "+cpu +memory +cpuset" : "+cpu +memory");
      // Moving a process also takes the right to write to a group above both its old and new one.
      return Files.isWritable(parent.resolveSibling("cgroup.procs"))
          ? new Cgroups(parent, Optional.empty())
          : new Cgroups(parent, Optional.of("the agent may not move processes to " + parent));
    } catch (IOException e) {
      return new Cgroups(parent, Optional.of("the agent may not manage " + parent));
    }
  }

  /** Makes the run's group, with its share of the node. */
  void create(Launch launch) throws IOException {
    Grant.TaskShare share = launch.allocation().intent().grant().tasks().get(launch.task().name());
    if (problem.isPresent()) {
      return;
    }
    Path group = Files.createDirectories(groupOf(launch));
    if (share == null) {
      return;
    }
    long memoryMb = Math.max(share.memoryMb(), share.memoryMaxMb());
    Files.writeString(
        group.resolve("memory.max"), share.memoryMaxMb() < 0 ? "max" : "" + memoryMb * MEGABYTE);
    Files.writeString(
        group.resolve("cpu.weight"),
        "" + Math.clamp(share.cpuMhz() / MHZ_PER_WEIGHT, 1, MAX_WEIGHT));
    setIfOffered(group.resolve("memory.swap.max"), "0");
    if (!share.cores().isEmpty()) {
      setIfOffered(
          group.resolve("cpuset.cpus"),
          share.cores().stream().map(String::valueOf).collect(joining(",")));
    }
  }

  /** The prefix that enters the run's group. */
  List<String> join(Launch launch) {
    Path group = groupOf(launch);
    return problem.isEmpty() && Files.isDirectory(group)
        ? List.of(
            HostTools.SHELL,
            "-c",
            "echo $$ >\"$0\" && exec \"$@\"",
            group.resolve("cgroup.procs").toString())
        : List.of();
  }

  void remove(Launch launch) throws IOException {
    if (problem.isEmpty()) {
      Files.deleteIfExists(groupOf(launch));
    }
  }

  private Path groupOf(Launch launch) {
    String task = URLEncoder.encode(launch.task().name(), UTF_8);
    return parent.resolve("%s.%s.%d".formatted(launch.allocation().id(), task, launch.run()));
  }

  private static void setIfOffered(Path file, String value) throws IOException {
    if (Files.exists(file)) {
      Files.writeString(file, value);
    }
  }
}
