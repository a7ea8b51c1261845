package dev.steppe.sync.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import dev.steppe.jobspec.diff.SecretMasking;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;
import org.slf4j.helpers.FormattingTuple;
import org.slf4j.helpers.MessageFormatter;
import tools.jackson.databind.json.JsonMapper;

/**
 * Hears what this process logs, for {@code monitor}, without changing what it writes to its own
 * log.
 *
 * <p>Libraries log headers, bodies and SQL below INFO, and exceptions quote data. So of a library
 * it hears only INFO and up, and of an exception only the class.
 */
public final class LogFollower extends TurboFilter implements AutoCloseable {
  /** How long to wait for a line before writing anyway, which shows whether the reader has left. */
  public static final Duration HEARTBEAT = Duration.ofSeconds(1);

  /** Plain text has no heartbeat but an empty line, which is therefore rare. */
  private static final int QUIET_BEATS = 300;

  private static final int BUFFERED_LINES = 512;
  private static final int LONGEST_MESSAGE = 4096;

  private final LoggerContext loggers = (LoggerContext) LoggerFactory.getILoggerFactory();
  private final Queue<String> lines = new LinkedBlockingQueue<>(BUFFERED_LINES);
  private final Semaphore arrived = new Semaphore(0);
  private final AtomicLong dropped = new AtomicLong();
  private final Level least;
  private final boolean json;
  private final boolean plain;
  private int quietBeats;

  /**
   * @param json whether each line is a JSON object
   * @param plain whether lines are written as they are, and not in Nomad's frames
   */
  public LogFollower(String level, boolean json, boolean plain) {
    this.least = Level.toLevel(level);
    this.json = json;
    this.plain = plain;
    loggers.addTurboFilter(this);
  }

  /** Whether there is a line, or comes one in that time. */
  public boolean await(long nanos) throws InterruptedException {
    return arrived.tryAcquire(nanos, TimeUnit.NANOSECONDS);
  }

  /** Writes the lines that have come, or else a heartbeat. */
  public void writeTo(OutputStream out) throws IOException {
    arrived.drainPermits();
    var text = new StringBuilder();
    Stream.generate(lines::poll)
        .limit(BUFFERED_LINES)
        .takeWhile(Objects::nonNull)
        .forEach(text::append);
    long lost = dropped.getAndSet(0);
    if (lost > 0) {
      text.append(
          line(
              Level.WARN,
              "monitor",
              "Dropped %d lines, which came faster than they were read".formatted(lost)));
    }
    quietBeats = text.isEmpty() ? quietBeats + 1 : 0;
    if (plain && quietBeats > 0 && quietBeats % QUIET_BEATS == 0) {
      text.append('\n');
    }
    byte[] data = text.toString().getBytes(UTF_8);
    out.write(
        plain
            ? data
            : JsonMapper.shared()
                .writeValueAsBytes(data.length == 0 ? Map.of() : Map.of("Data", data)));
    out.flush();
  }

  @Override
  public FilterReply decide(
      @Nullable Marker marker,
      Logger logger,
      Level level,
      @Nullable String format,
      Object @Nullable [] arguments,
      @Nullable Throwable thrown) {
    // Without a format, the caller only asks whether the level is on.
    if (format != null && level.isGreaterOrEqual(least) && isHeard(logger, level)) {
      FormattingTuple message = MessageFormatter.arrayFormat(format, arguments);
      Throwable cause = thrown == null ? message.getThrowable() : thrown;
      String text = SecretMasking.scrub(message.getMessage());
      text =
          text.substring(0, Math.min(text.length(), LONGEST_MESSAGE))
              + (cause == null ? "" : " (" + cause.getClass().getName() + ")");
      if (lines.offer(line(level, logger.getName(), text))) {
        arrived.release();
      } else {
        dropped.incrementAndGet();
      }
    }
    return FilterReply.NEUTRAL;
  }

  @Override
  public void close() {
    loggers.getTurboFilterList().remove(this);
  }

  private static boolean isHeard(Logger logger, Level level) {
    return logger.getName().startsWith("dev.steppe.")
        || (level.isGreaterOrEqual(Level.INFO)
            && level.isGreaterOrEqual(logger.getEffectiveLevel()));
  }

  private String line(Level level, String logger, String message) {
    String time = Instant.now().truncatedTo(ChronoUnit.MILLIS).toString();
    String module = logger.replaceFirst("^dev\\.steppe\\.", "");
    return (json
            ? JsonMapper.shared()
                .writeValueAsString(
                    new TreeMap<>(
                        Map.of(
                            "@timestamp",
                            time,
                            "@level",
                            level.toString().toLowerCase(Locale.ROOT),
                            "@module",
                            module,
                            "@message",
                            message)))
            : "%s [%s] %s: %s"
                .formatted(time, level, module, message.replaceAll("\\p{Cntrl}", " ")))
        + "\n";
  }
}
