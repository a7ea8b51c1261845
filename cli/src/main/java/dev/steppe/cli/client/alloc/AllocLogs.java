package dev.steppe.cli.client.alloc;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.client.AllocationsApi.TaskLog;
import dev.steppe.client.ClientException;
import dev.steppe.wire.allocation.AllocationView;
import java.io.*;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "logs", description = "Print a task's logs.")
final class AllocLogs extends ClientCommand {
  private static final int BYTES_PER_LINE = 4096;
  private static final int MAX_TAIL_BYTES = 64 << 20;

  @Mixin TaskFlags target = new TaskFlags();

  @Mixin AllocationChoice choice = new AllocationChoice();

  @Option(names = "-stdout", description = "Print standard output. This is the default.")
  boolean stdout;

  @Option(names = "-stderr", description = "Print standard error.")
  boolean stderr;

  @Option(
      names = "-f",
      description = "Keep printing as more is written: both streams, unless one is named.")
  boolean follow;

  @Option(
      names = "-tail",
      description = "Start near the end: 10 lines before it, unless -n or -c is given.")
  boolean tail;

  @Option(names = "-n", paramLabel = "LINES", description = "Start this many lines before the end.")
  @Nullable Integer lines;

  @Option(names = "-c", paramLabel = "BYTES", description = "Start this many bytes before the end.")
  @Nullable Long bytes;

  @Override
  protected int run() {
    if ((lines != null && lines < 0)
        || (bytes != null && bytes < 0)
        || (lines != null && bytes != null)) {
      throw new ClientException("Give -n or -c, not both, and not a negative number.");
    }
    AllocationView allocation = choice.find(api, target.allocation);
    String task = AllocationChoice.task(allocation, target.task());
    var output = new TaskLog(allocation.id(), task, "stdout");
    var error = new TaskLog(allocation.id(), task, "stderr");
    boolean both = stdout == stderr && (stdout || follow);
    if (!both) {
      print(stderr ? error : output, FileDescriptor.out);
      return 0;
    }
    var errors =
        CompletableFuture.runAsync(
            () -> print(error, FileDescriptor.err), Thread::startVirtualThread);
    print(output, FileDescriptor.out);
    try {
      errors.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof ClientException cause ? cause : e;
    }
    return 0;
  }

  /** Logs are bytes, not text, so they bypass the screen. */
  private void print(TaskLog log, FileDescriptor to) {
    boolean fromEnd = tail || lines != null || bytes != null;
    long offset =
        !fromEnd
            ? 0
            : bytes != null ? bytes : lengthOfLastLines(log, Objects.requireNonNullElse(lines, 10));
    api.allocations().logs(log, fromEnd, offset, follow, new FileOutputStream(to));
  }

  private long lengthOfLastLines(TaskLog log, int count) {
    var end = new ByteArrayOutputStream();
    long enough = Math.min(MAX_TAIL_BYTES, (count + 16L) * BYTES_PER_LINE);
    api.allocations().logs(log, true, enough, false, end);
    return lengthOfLastLines(end.toByteArray(), count);
  }

  static int lengthOfLastLines(byte[] text, int count) {
    int start = text.length;
    for (int found = 0; found < count && start > 0; found++) {
      do {
        start--;
      } while (start > 0 && text[start - 1] != '\n');
    }
    return text.length - start;
  }
}
