package dev.steppe.agent.driver.process;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/** Tells a process from a later one that was given the same number. */
final class ProcessIdentity {
  private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");

  /** Counted from the state, which is the first field after the name in /proc/PID/stat. */
  private static final int START_TICKS_FIELD = 19;

  private ProcessIdentity() {}

  /** A mark that only this process has, across reboots too. Empty if it has ended. */
  static Optional<String> startIdentity(long pid) {
    if (!Files.exists(BOOT_ID)) {
      return ProcessHandle.of(pid).flatMap(p -> p.info().startInstant()).map(Instant::toString);
    }
    // Java's start time would not do here: on Linux it shifts whenever the clock is set.
    String boot = SmallFile.read(BOOT_ID).orElse("").strip();
    return SmallFile.read(Path.of("/proc/" + pid + "/stat"))
        .filter(stat -> stat.contains(") "))
        .map(stat -> stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1))
        .filter(fields -> !fields[0].equals("Z"))
        .map(fields -> boot + "/" + fields[START_TICKS_FIELD]);
  }

  /** Empty if it has ended, even when nobody has reaped it. */
  static String commandLine(long pid) {
    return ProcessHandle.of(pid).flatMap(process -> process.info().commandLine()).orElse("");
  }

  /** Whether its command line holds the text. Java's own view of that ends after one page. */
  static boolean mentions(long pid, String text) {
    return SmallFile.read(Path.of("/proc/" + pid + "/cmdline"))
        .orElseGet(() -> commandLine(pid))
        .contains(text);
  }
}
