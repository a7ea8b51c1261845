package dev.steppe.agent.driver.docker;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.steppe.agent.driver.LogFiles;
import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.jobspec.job.Logs;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Appends to one of a task's streams, in the numbered files that every driver writes. */
final class RotatingLog implements Closeable {
  private static final long MEGABYTE = 1024 * 1024;

  /** The room that a line is given whose length is not known yet. The same as in supervise.sh. */
  private static final long LONG_LINE = 56 * 1024;

  private final LogFiles log;
  private @Nullable SeekableByteChannel file;
  private long size;
  private boolean insideLine;

  RotatingLog(TaskFolders folders, String stream) {
    this.log = new LogFiles(folders, stream);
  }

  void append(ByteBuffer bytes, Logs limits) throws IOException {
    SeekableByteChannel current = file == null ? open(0, limits) : file;
    if (!bytes.hasRemaining()) {
      return;
    }
    boolean endsLine = bytes.get(bytes.limit() - 1) == '\n';
    long needed =
        insideLine || endsLine ? bytes.remaining() : Math.max(LONG_LINE, bytes.remaining());
    if (size > 0 && size + needed > limits.maxFileSizeMb() * MEGABYTE) {
      current = open(1, limits);
    }
    insideLine = !endsLine;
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
    List<Long> numbers = log.numbers();
    long index = numbers.isEmpty() ? 0 : numbers.getLast() + after;

    if (numbers.contains(index) && !log.isPlainFile(index)) {
      return open(1, limits);
    }
    SeekableByteChannel opened =
        log.folders()
            .confined()
            .inFolder(
                log.folder(),
                folder -> {
                  for (long old : numbers) {
                    if (old <= index - limits.maxFiles()) {
                      folder.deleteFile(log.name(old));
                    }
                  }
                  return folder.newByteChannel(
                      log.name(index), Set.of(CREATE, APPEND, NOFOLLOW_LINKS));
                });
    file = opened;
    size = opened.size();
    return opened;
  }
}
