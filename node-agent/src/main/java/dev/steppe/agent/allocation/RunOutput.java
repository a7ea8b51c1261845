package dev.steppe.agent.allocation;

import dev.steppe.agent.driver.LogFiles;
import dev.steppe.agent.driver.TaskFolders;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one run of a task has written. For a run that was adopted, earlier runs' lines may be among
 * it.
 */
final class RunOutput {
  private static final Logger log = LoggerFactory.getLogger(RunOutput.class);

  private final List<LogFiles> streams;
  private final Map<LogFiles, LogFiles.Position> starts = new HashMap<>();

  RunOutput(TaskFolders folders) {
    streams = List.of(new LogFiles(folders, "stderr"), new LogFiles(folders, "stdout"));
  }

  void begin() {
    try {
      for (LogFiles stream : streams) {
        starts.put(stream, stream.position());
      }
    } catch (IOException noLogsYet) {
      log.debug("Found no earlier output", noLogsYet);
    }
  }

  /** Of stdout only if stderr is empty, as some programs log everything there. */
  String lastLines(UnaryOperator<String> conceal) {
    try {
      for (LogFiles stream : streams) {
        String end =
            conceal.apply(stream.endAfter(starts.getOrDefault(stream, LogFiles.Position.START)));
        if (!end.isEmpty()) {
          return end.lines()
              .map(line -> stream.stream() + ": " + line)
              .collect(Collectors.joining("\n"));
        }
      }
    } catch (IOException e) {
      log.debug("Cannot read a task's output", e);
    }
    return "";
  }
}
