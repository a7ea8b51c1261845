package dev.steppe.agent.driver.docker;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.steppe.agent.driver.Launch;
import dev.steppe.jobspec.job.Logs;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Copies a container's output from the engine to the task's log files. How far each stream has been
 * copied is kept in a file, so that the next agent carries on from there.
 */
final class ContainerLogs implements Closeable {
  /**
   * Each message starts with its time, as in {@code 2026-01-01T00:00:00.000000000Z}, and a space.
   */
  private static final int MAX_STAMP_BYTES = 36;

  private record Stamp(long nanos, int bytes) {}

  private static final int CURSOR_BYTES = 2 * Long.BYTES;
  private static final int MAX_LINE_BYTES = 64 * 1024;

  /** The two streams are stamped apart, so their messages can be stored a little out of order. */
  private static final Duration OVERLAP = Duration.ofSeconds(10);

  private final Engine engine;
  private final String container;
  private final boolean terminal;
  private final Supplier<Logs> limits;
  private final FileChannel cursors;
  private final Output stdout;
  private final Output stderr;

  ContainerLogs(
      Engine engine,
      String container,
      boolean terminal,
      Launch launch,
      Path cursorFile,
      Supplier<Logs> limits)
      throws IOException {
    this.engine = engine;
    this.container = container;
    this.terminal = terminal;
    this.limits = limits;
    cursors =
        FileChannel.open(
            cursorFile,
            StandardOpenOption.CREATE,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE);
    stdout = new Output(new RotatingLog(launch.folders(), "stdout"), 0);
    stderr = new Output(new RotatingLog(launch.folders(), "stderr"), CURSOR_BYTES);
  }

  /** Copies what is new; with {@code follow}, until the container ends or the engine stops. */
  void copy(boolean follow) throws IOException, InterruptedException {
    stdout.rewind();
    stderr.rewind();
    long newest = TimeUnit.NANOSECONDS.toSeconds(Math.max(stdout.time, stderr.time));
    String path =
        "/containers/%s/logs?stdout=1&stderr=1&timestamps=1&follow=%b&since=%d"
            .formatted(container, follow, Math.max(0, newest - OVERLAP.toSeconds()));
    boolean _ = engine.stream(path, body -> copyAll(new BufferedInputStream(body)));
  }

  /**
   * Copies what is new in the file. Call it with one file only, and without {@link #copy(boolean)}.
   */
  void copy(PodmanLogFile file) throws IOException {
    for (Optional<Frame> message = file.next(); message.isPresent(); message = file.next()) {
      take(message.get());
    }
  }

  @Override
  public void close() throws IOException {
    try (cursors;
        var _ = stdout.log) {
      stderr.log.close();
    }
  }

  private boolean copyAll(InputStream source) throws IOException {
    while (true) {
      Optional<Frame> message = terminal ? line(source) : Frame.read(source);
      if (message.isEmpty()) {
        return true;
      }
      take(message.get());
    }
  }

  private void take(Frame message) throws ClosedByInterruptException {
    (message.error ? stderr : stdout).take(message.bytes);
  }

  /** A terminal has one stream, so the engine sends no frames. */
  private static Optional<Frame> line(InputStream source) throws IOException {
    var line = new ByteArrayOutputStream();
    for (int next = source.read(); next >= 0; next = source.read()) {
      line.write(next);
      if (next == '\n' || line.size() >= MAX_LINE_BYTES) {
        break;
      }
    }
    return line.size() == 0 ? Optional.empty() : Optional.of(new Frame(false, line.toByteArray()));
  }

  private static Optional<Stamp> stampOf(byte[] message) {
    String start = new String(message, 0, Math.min(message.length, MAX_STAMP_BYTES), US_ASCII);
    int end = start.indexOf(' ');
    try {
      Instant time = Instant.parse(start.substring(0, Math.max(0, end)));
      return Optional.of(new Stamp(Duration.between(Instant.EPOCH, time).toNanos(), end + 1));
    } catch (DateTimeParseException | ArithmeticException restOfALongLine) {
      return Optional.empty();
    }
  }

  /** One stream. Its cursor is the last time copied, and how many messages had that time. */
  private final class Output {
    private final RotatingLog log;
    private final int place;
    private long time;
    private long count;
    private long toSkip;
    private boolean caughtUp;

    Output(RotatingLog log, int place) throws IOException {
      this.log = log;
      this.place = place;
      ByteBuffer saved = ByteBuffer.allocate(CURSOR_BYTES);
      int _ = cursors.read(saved, place);
      time = saved.getLong(0);
      count = saved.getLong(Long.BYTES);
      write(ByteBuffer.allocate(0));
      rewind();
    }

    void rewind() {
      toSkip = count;
      caughtUp = false;
    }

    void take(byte[] message) throws ClosedByInterruptException {
      Optional<Stamp> stamp = stampOf(message);
      long at = stamp.map(Stamp::nanos).orElse(time);
      if (!caughtUp && (stamp.isEmpty() || at < time || (at == time && toSkip-- > 0))) {
        return;
      }
      caughtUp = true;
      if (stamp.isPresent()) {
        count = at == time ? count + 1 : 1;
        time = at;
      }
      write(ByteBuffer.wrap(message).position(stamp.map(Stamp::bytes).orElse(0)));
    }

    private void write(ByteBuffer bytes) throws ClosedByInterruptException {
      try {
        log.append(bytes, limits.get());
        int _ =
            cursors.write(
                ByteBuffer.allocate(CURSOR_BYTES).putLong(time).putLong(count).flip(), place);
      } catch (ClosedByInterruptException closing) {
        throw closing;
      } catch (IOException fullDisk) {
        // As with every driver, output is discarded until there is room.
      }
    }
  }
}
