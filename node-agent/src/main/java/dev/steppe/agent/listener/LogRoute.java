package dev.steppe.agent.listener;

import dev.steppe.agent.allocation.AllocationControl;
import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.jobspec.job.Task;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;

/** Reads one of a task's two logs, across its numbered files as if they were one. */
final class LogRoute {
  private record Position(long index, long offset) {}

  private final AllocationControl allocation;
  private final ConfinedFolder folder;
  private final String prefix;
  private final boolean follow;

  private LogRoute(AllocationControl allocation, String prefix, boolean follow) {
    this.allocation = allocation;
    this.folder = new ConfinedFolder(allocation.folder());
    this.prefix = prefix;
    this.follow = follow;
  }

  static void serve(AllocationControl allocation, Exchange exchange)
      throws IOException, InterruptedException {
    Task task = allocation.task(exchange.required("task"));
    String type = exchange.choice("type", "stdout", "stderr");
    boolean fromEnd = exchange.choice("origin", "start", "end").equals("end");
    long offset = exchange.count("offset");
    boolean plain = exchange.flag("plain", false);
    var log =
        new LogRoute(allocation, task.name() + "." + type + ".", exchange.flag("follow", false));
    if (task.logs().disabled()) {
      throw HttpStatusException.notFound(
          "task \"%s\" has its logs disabled".formatted(task.name()));
    }
    if (!log.follow && log.indexes().isEmpty() && !hasStarted(allocation, task)) {
      throw HttpStatusException.notFound(
          "task \"%s\" not started yet. No logs available".formatted(task.name()));
    }
    Position start = log.seek(offset, fromEnd);
    log.send(start, plain ? FileStreamer.plain(exchange) : FileStreamer.framed(exchange));
  }

  private static boolean hasStarted(AllocationControl allocation, Task task) {
    var state = allocation.report().tasks().get(task.name());
    return state != null && state.startedAt() != null;
  }

  private Position seek(long offset, boolean fromEnd) throws IOException {
    Position position = new Position(0, 0);
    long left = offset;
    for (long index : fromEnd ? indexes().descendingSet() : indexes()) {
      long size = size(index);
      position = new Position(index, fromEnd ? Math.max(0, size - left) : Math.min(left, size));
      if (left <= size) {
        break;
      }
      left -= size;
    }
    return position;
  }

  private void send(Position start, FileStreamer streamer)
      throws IOException, InterruptedException {
    // Without follow, a task that writes faster than the reader reads must not hold it for ever.
    long last =
        follow ? Long.MAX_VALUE : Objects.requireNonNullElse(indexes().floor(Long.MAX_VALUE), -1L);
    long wanted = start.index();
    while (wanted <= last) {
      boolean growing = mayGrow();
      Long index = indexes().ceiling(wanted);
      if (index != null) {
        if (!sendFile(index, index == start.index() ? start.offset() : 0, streamer)) {
          return;
        }
        wanted = index + 1;
      } else if (!growing || !streamer.idle()) {
        return;
      }
    }
  }

  /** Sends one file until it is complete, and says whether another follows it. */
  private boolean sendFile(long index, long offset, FileStreamer streamer)
      throws IOException, InterruptedException {
    try (SeekableByteChannel file = folder.open(folder.resolve(name(index)))) {
      file.position(offset);
      while (true) {
        // Asked before reading, so that what was written last is never missed.
        boolean growing = mayGrow();
        boolean superseded = indexes().higher(index) != null;
        streamer.send(name(index), file, file.size());
        if (superseded || !growing || !streamer.idle()) {
          return superseded;
        }
      }
    } catch (NoSuchFileException rotatedAway) {
      return true;
    }
  }

  private boolean mayGrow() {
    return follow && !allocation.report().status().ended();
  }

  private NavigableSet<Long> indexes() throws IOException {
    NavigableSet<Long> indexes = new TreeSet<>();
    for (Path file : files()) {
      String name = String.valueOf(file.getFileName());
      if (name.startsWith(prefix) && name.substring(prefix.length()).matches("\\d{1,18}")) {
        indexes.add(Long.valueOf(name.substring(prefix.length())));
      }
    }
    return indexes;
  }

  private List<Path> files() throws IOException {
    try {
      return folder.list(folder.resolve(TaskFolders.LOGS));
    } catch (NoSuchFileException notStarted) {
      return List.of();
    }
  }

  private long size(long index) throws IOException {
    try (SeekableByteChannel file = folder.open(folder.resolve(name(index)))) {
      return file.size();
    } catch (NoSuchFileException rotatedAway) {
      return 0;
    }
  }

  private String name(long index) {
    return TaskFolders.LOGS + "/" + prefix + index;
  }
}
