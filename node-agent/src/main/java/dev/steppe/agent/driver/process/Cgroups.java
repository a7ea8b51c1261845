package dev.steppe.agent.driver.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.steppe.agent.concurrent.Timeouts;
import dev.steppe.agent.driver.Launch;
import dev.steppe.core.cluster.Grant;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Limits tasks' memory and CPU with Linux's control groups. Each run gets a group of its own. */
abstract sealed class Cgroups permits CgroupsV1, CgroupsV2 {
  private static final long MEGABYTE = 1024 * 1024;
  private static final String PROCESSES = "cgroup.procs";
  private static final Pattern OOM_KILLS = Pattern.compile("(?m)^oom_kill [1-9]");
  private static final Duration DYING = Duration.ofSeconds(5);

  /** Those under {@code parent}, in the version that the host has there. */
  static Cgroups at(Path parent) {
    return CgroupsV1.find(parent).orElseGet(() -> new CgroupsV2(parent));
  }

  /** Makes the parent, and says why there can be no limits, if that is so. */
  abstract Optional<String> open();

  abstract int version();

  /** The file of a group that counts the kernel's kills for want of memory. */
  abstract String oomCounter();

  /** The folders that the group of that name may have. */
  abstract List<Path> folders(String group);

  abstract void create(String group, Grant.@Nullable TaskShare share) throws IOException;

  /** Makes the run's group, with its share of the node. */
  final void create(Launch launch) throws IOException {
    create(groupOf(launch), launch.allocation().intent().grant().tasks().get(launch.task().name()));
  }

  /** The prefix that enters the run's group. */
  final List<String> join(Launch launch) {
    List<String> files =
        folders(groupOf(launch)).stream()
            .filter(Files::isDirectory)
            .map(folder -> folder.resolve(PROCESSES).toString())
            .toList();
    String script = "echo $$ >\"$1\" && shift && ".repeat(files.size()) + "exec \"$@\"";
    return files.isEmpty()
        ? List.of()
        : Stream.concat(Stream.of(HostTools.SHELL, "-c", script, "join"), files.stream()).toList();
  }

  final boolean ranOutOfMemory(Launch launch) {
    return read(launch, oomCounter()).anyMatch(text -> OOM_KILLS.matcher(text).find());
  }

  /** Again and again, since a process may fork between the look and the kill. */
  final void killAll(Launch launch) throws InterruptedException {
    Timeouts.poll(
        DYING,
        () -> {
          List<Long> left =
              read(launch, PROCESSES).flatMap(String::lines).map(Long::valueOf).distinct().toList();
          // One of another PID namespace is listed as 0.
          left.stream()
              .filter(pid -> pid > 0)
              .flatMap(pid -> ProcessHandle.of(pid).stream())
              .forEach(ProcessHandle::destroyForcibly);
          return left.isEmpty();
        });
  }

  final void remove(Launch launch) throws IOException, InterruptedException {
    killAll(launch);
    for (Path folder : folders(groupOf(launch))) {
      if (Files.isDirectory(folder)) {
        Files.deleteIfExists(folder);
      }
    }
  }

  private Stream<String> read(Launch launch, String file) {
    return folders(groupOf(launch)).stream()
        .map(folder -> folder.resolve(file))
        .filter(Files::isReadable)
        .flatMap(path -> SmallFile.read(path).stream());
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
