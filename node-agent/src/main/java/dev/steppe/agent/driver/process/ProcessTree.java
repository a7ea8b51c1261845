package dev.steppe.agent.driver.process;

import dev.steppe.agent.driver.Usage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A process with all that descend from it. */
final class ProcessTree {
  private static final Pattern RESIDENT = Pattern.compile("(?m)^VmRSS:\\s*(\\d+) kB");
  private static final Pattern REAPED = Pattern.compile("(?s).*\\) (?:\\S+ ){13}(\\d+) (\\d+) ");
  private static final Duration TICK = Duration.ofMillis(10);
  private static final long KILOBYTE = 1024;

  private ProcessTree() {}

  static Usage usage(ProcessHandle top) {
    List<ProcessHandle> all = Stream.concat(Stream.of(top), top.descendants()).toList();
    return new Usage(
        all.stream().map(ProcessTree::cpu).reduce(Duration.ZERO, Duration::plus),
        all.stream().mapToLong(ProcessTree::residentBytes).sum());
  }

  /**
   * With that of the children that it has waited for, or a script's commands would count for
   * nothing.
   */
  private static Duration cpu(ProcessHandle process) {
    Duration own = process.info().totalCpuDuration().orElse(Duration.ZERO);
    Matcher reaped =
        REAPED.matcher(SmallFile.read(Path.of("/proc/" + process.pid() + "/stat")).orElse(""));
    return reaped.lookingAt()
        ? own.plus(
            TICK.multipliedBy(Long.parseLong(reaped.group(1)) + Long.parseLong(reaped.group(2))))
        : own;
  }

  private static long residentBytes(ProcessHandle process) {
    Matcher line =
        RESIDENT.matcher(SmallFile.read(Path.of("/proc/" + process.pid() + "/status")).orElse(""));
    return line.find() ? Long.parseLong(line.group(1)) * KILOBYTE : 0;
  }
}
