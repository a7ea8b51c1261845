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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Limits tasks' memory and CPU with Linux's control groups. Each run gets a group of its own. */
abstract sealed class Cgroups permits CgroupsV1, CgroupsV2 {
  private static final long MEGABYTE = 1024 * 1024;

  /** Those under {@code parent}, in the version that the host has there. */
  static Cgroups at(Path parent) {
    return CgroupsV1.find(parent).orElseGet(() -> new CgroupsV2(parent));
  }

  /** Makes the parent, and says why there can be no limits, if that is so. */
  abstract Optional<String> open();

  /** The folders that the group of that name may have. */
  abstract List<Path> folders(String group);

  abstract void create(String group, Grant.@Nullable TaskShare share) throws IOException;

  /** Makes the run's group, with its share of the node. */
  final void create(Launch launch) throws IOException {
    create(groupOf(launch), launch.allocation().intent().grant().tasks().get(launch.task().name()));
  }

  /** The prefix that enters the run's group. */
  final List<String> join(Launch launch) {
    return folders(groupOf(launch)).stream()
        .filter(Files::isDirectory)
        .flatMap(folder ->
            Stream.of(
                HostTools.SHELL,
                "-c",
                "echo $$ >\"$0\" && exec \"$@\"",
                folder.resolve("cgroup.procs").toString()))
        .toList();
  }

  final void remove(Launch launch) throws IOException {
    for (Path folder : folders(groupOf(launch))) {
      if (Files.isDirectory(folder)) {
        Files.deleteIfExists(folder);
      }
    }
  }

  static String memoryLimit(Grant.TaskShare share, String unlimited) {
    return share.memoryMaxMb() < 0
        ? unlimited
        : String.valueOf(Math.max(share.memoryMb(), share.memoryMaxMb()) * MEGABYTE);
  }

  static String cores(Grant.TaskShare share) {
    return share.cores().stream().map(String::valueOf).collect(joining(","));
  }

  static void setIfOffered(Path file, String value) throws IOException {
    if (Files.exists(file)) {
      Files.writeString(file, value);
    }
  }

  private static String groupOf(Launch launch) {
    String task = URLEncoder.encode(launch.task().name(), UTF_8);
    return "%s.%s.%d".formatted(launch.allocation().id(), task, launch.run());
  }
}
