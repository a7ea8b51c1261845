package dev.steppe.agent.driver.docker;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.agent.storage.ConfinedPaths;
import dev.steppe.agent.storage.Disk;
import dev.steppe.jobspec.job.Logs;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Appends to one of a task's streams, in the numbered files that every driver writes. */
final class RotatingLog implements Closeable {
  private static final long MEGABYTE = 1024 * 1024;

  private final TaskFolders folders;
  private final String prefix;
  private @Nullable SeekableByteChannel file;
  private long size;

  RotatingLog(TaskFolders folders, String stream) {
    this.folders = folders;
    this.prefix = folders.task() + "." + stream + ".";
  }

  void append(ByteBuffer bytes, Logs limits) throws IOException {
    SeekableByteChannel current = file == null ? open(0, limits) : file;
    if (size > 0 && size + bytes.remaining() > limits.maxFileSizeMb() * MEGABYTE) {
      current = open(1, limits);
    }
    while (bytes.hasRemaining()) {
      size += current.write(bytes);
    }
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
      file = null;
    }
  }

  /** Opens the newest file, or one after it, and drops those that are then too old. */
  private SeekableByteChannel open(int after, Logs limits) throws IOException {
    close();
    ConfinedPaths allocation = folders.confined();
    Path logs = allocation.resolve(folders.logs());
    List<Long> numbers =
        Disk.list(logs).stream()
            .map(path -> path.getFileName().toString())
            .filter(name -> name.startsWith(prefix))
            .map(name -> name.substring(prefix.length()))
            .filter(number -> number.matches("0|[1-9]\\d{0,17}"))
            .map(Long::valueOf)
            .sorted()
            .toList();
    long index = numbers.isEmpty() ? 0 : numbers.getLast() + after;
    Path name = Path.of(prefix + index);
    if (numbers.contains(index) && !Files.isRegularFile(logs.resolve(name), NOFOLLOW_LINKS)) {
      return open(1, limits);
    }
    SeekableByteChannel opened =
        allocation.inFolder(
            logs,
            folder -> {
              for (long old : numbers) {
                if (old <= index - limits.maxFiles()) {
                  folder.deleteFile(Path.of(prefix + old));
                }
              }
              return folder.newByteChannel(name, Set.of(CREATE, APPEND, NOFOLLOW_LINKS));
            });
    file = opened;
    size = opened.size();
    return opened;
  }
}
