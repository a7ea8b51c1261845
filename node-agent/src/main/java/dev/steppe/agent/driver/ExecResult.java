package dev.steppe.agent.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How a command run inside a task ended, and the start of what it printed. */
public record ExecResult(int exitCode, String output) {
  private static final int MAX_OUTPUT_BYTES = 4096;
  private static final Duration OUTPUT_GRACE = Duration.ofMillis(500);

  /** Runs it to its end with no input. Empty if it was killed for taking too long. */
  public static Optional<ExecResult> of(TaskCommand command, Duration timeout)
      throws StartException, InterruptedException {
    try (command) {
      var output = new ByteArrayOutputStream();
      List<Thread> readers =
          Stream.of(command.stdout(), command.stderr())
              .map(source -> Thread.startVirtualThread(() -> keepStart(source, output)))
              .toList();
      command.stdin().close();
      Optional<Integer> code = command.awaitExit(timeout);
      for (Thread reader : code.isPresent() ? readers : List.<Thread>of()) {
        boolean _ = reader.join(OUTPUT_GRACE);
      }
      return code.map(exitCode -> new ExecResult(exitCode, output.toString(UTF_8)));
    } catch (IOException e) {
      throw StartException.recoverable("Cannot run the command: " + e);
    }
  }

  private static void keepStart(InputStream source, ByteArrayOutputStream kept) {
    byte[] buffer = new byte[MAX_OUTPUT_BYTES];
    try (source) {
      for (int length = source.read(buffer); length >= 0; length = source.read(buffer)) {
        synchronized (kept) {
          kept.write(buffer, 0, Math.min(length, MAX_OUTPUT_BYTES - kept.size()));
        }
      }
    } catch (IOException closed) {
      // What was read so far is the output.
    }
  }
}
