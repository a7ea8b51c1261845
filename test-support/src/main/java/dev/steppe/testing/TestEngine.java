package dev.steppe.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** The Docker engine of the tests tagged {@code docker}, as its own command shows it. */
public final class TestEngine {
  /** An image that has BusyBox and nothing else. */
  public static final String IMAGE = "local/busybox:1";

  private TestEngine() {}

  /**
   * Whether the tests run under {@code scripts/with-docker}. They leave any other engine alone,
   * since they add and remove images and networks.
   *
   * @throws IllegalStateException if they do not, in CI
   */
  public static boolean isThere() {
    boolean there = System.getenv("STEPPE_PRIVATE_ENGINE") != null;
    if (!there && "true".equals(System.getenv("CI"))) {
      throw new IllegalStateException("CI must run these tests under scripts/with-docker");
    }
    return there;
  }

  /** Runs a command that must succeed, and returns what it printed. */
  public static String docker(String... arguments) {
    List<String> command = Stream.concat(Stream.of("docker"), Stream.of(arguments)).toList();
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      process.getOutputStream().close();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(command + " failed: " + output);
      }
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The IDs of an allocation's containers, running or not. */
  public static List<String> containersOf(Object allocation) {
    return docker("ps", "-aq", "--filter", "label=dev.steppe.allocation=" + allocation)
        .lines()
        .toList();
  }
}
