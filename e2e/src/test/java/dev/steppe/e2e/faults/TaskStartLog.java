package dev.steppe.e2e.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What the tasks themselves say of their starts, a line each. */
record TaskStartLog(Path file) {
  record Start(String allocation, String job, int release, long pid) {
    /** A service task names its allocation in its command, as a process ID can be used again. */
    boolean isRunning() {
      return ProcessHandle.of(pid)
          .flatMap(process -> process.info().commandLine())
          .filter(command -> command.contains(allocation))
          .isPresent();
    }
  }

  List<Start> starts() {
    try {
      List<String> lines = Files.exists(file) ? Files.readAllLines(file) : List.of();
      return lines.stream()
          .map(line -> line.split(" ", -1))
          .map(words ->
              new Start(words[0], words[1], Integer.parseInt(words[2]), Long.parseLong(words[3])))
          .toList();
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }
}
