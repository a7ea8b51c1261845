package dev.steppe.e2e.vault;

import dev.steppe.e2e.harness.Waiting;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The variables with which a job's tasks have started, as they leave them in a folder. */
record Starts(Path folder) {
  Starts() {
    this(TestServices.newFolder());
  }

  /** Oldest first. */
  List<Map<String, String>> all() {
    try (Stream<Path> files = Files.list(folder)) {
      List<Map<String, String>> starts = new ArrayList<>();
      for (Path file : files.sorted().toList()) {
        starts.add(
            Files.readAllLines(file).stream()
                .map(line -> line.split("=", 2))
                .filter(pair -> pair.length == 2)
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1], (first, _) -> first)));
      }
      return starts;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<Map<String, String>> await(int count) {
    return Waiting.eventually().until(this::all, starts -> starts.size() >= count);
  }

  List<String> each(String variable) {
    return all().stream().flatMap(start -> Stream.ofNullable(start.get(variable))).toList();
  }
}
