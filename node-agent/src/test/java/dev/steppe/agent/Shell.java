package dev.steppe.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs the programs with which tests set up and look at real servers. */
final class Shell {
  private Shell() {}

  /** Runs a script that must succeed, and returns what it printed. */
  static String sh(String script, Object... arguments) {
    List<String> words = new ArrayList<>(List.of("sh", "-ec", script, "sh"));
    Stream.of(arguments).map(String::valueOf).forEach(words::add);
    try {
      Process process = new ProcessBuilder(words).redirectErrorStream(true).start();
      process.getOutputStream().close();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
      assertThat(process.onExit().join().exitValue()).as("%s: %s", script, output).isZero();
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Something that {@code scripts/with-docker} has installed. */
  static Path installed(String path) {
    return Path.of(System.getenv("STEPPE_TEST_CACHE"), path);
  }
}
