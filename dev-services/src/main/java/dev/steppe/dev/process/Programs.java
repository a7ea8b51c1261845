package dev.steppe.dev.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds programs and runs them to their end. */
public final class Programs {
  private Programs() {}

  /** The folders on PATH, in order. */
  public static List<Path> path() {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(Objects.requireNonNullElse(System.getenv("PATH"), ""))
        .filter(folder -> !folder.isEmpty())
        .map(folder -> Path.of(folder).toAbsolutePath())
        .toList();
  }

  /** The first executable of this name in these folders. */
  public static Optional<Path> find(String name, List<Path> folders) {
    return folders.stream()
        .map(folder -> folder.resolve(name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  /** Runs a command and returns what it printed; a failure is reported with its last line. */
  public static String run(List<String> command) {
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      process.getOutputStream().close();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.waitFor() != 0) {
        throw new SetupException(
            "`%s` failed: %s".formatted(String.join(" ", command), lastLine(output)));
      }
      return output;
    } catch (IOException e) {
      throw new SetupException(
          "Cannot run %s: %s".formatted(command.getFirst(), e.getMessage()), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SetupException("Interrupted while running " + command.getFirst(), e);
    }
  }

  /** Whether the command runs and exits with 0. */
  public static boolean succeeds(List<String> command) {
    try {
      run(command);
      return true;
    } catch (SetupException failed) {
      return false;
    }
  }

  static String lastLine(String output) {
    return output.strip().lines().reduce((_, later) -> later).orElse("no output").strip();
  }
}
