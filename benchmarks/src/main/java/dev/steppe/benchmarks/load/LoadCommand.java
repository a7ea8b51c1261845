package dev.steppe.benchmarks.load;

import dev.failsafe.FailsafeException;
import dev.steppe.client.ClientException;
import dev.steppe.dev.postgres.LocalPostgres;
import dev.steppe.dev.process.Folders;
import dev.steppe.dev.process.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** {@code scripts/load}. */
@Command(
    name = "scripts/load",
    description = "Hold one real server under simulated nodes and blocking queries.",
    showDefaultValues = true,
    sortOptions = false)
public final class LoadCommand implements Callable<Integer> {
  @Mixin LoadSize size = new LoadSize();

  @Option(names = "-heap", paramLabel = "MB", description = "The server's largest heap.")
  int heapMb = 1_024;

  @Option(names = "-help", usageHelp = true, description = "Show this text.")
  boolean help;

  public static void main(String[] arguments) {

    System.exit(new CommandLine(new LoadCommand()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (IntStream.of(
            size.nodes,
            size.jobs,
            size.count,
            size.submitters,
            size.queries,
            size.holdSeconds,
            heapMb)
        .anyMatch(n -> n < 1)) {
      throw new ParameterException(new CommandLine(this), "Every size must be at least 1.");
    }
    Path folder = Files.createTempDirectory("steppe-load-").toRealPath();
    try (var postgres =
            LocalPostgres.start(folder.resolve("postgres"), LocalPostgres.Durability.DURABLE);
        var server = Server.start(folder.resolve("server"), postgres.database("steppe"), heapMb);
        var clients = new ClientThreads()) {
      new LoadRun(size, server, clients).run();
    } catch (LoadFailure | SetupException | ClientException | FailsafeException failure) {
      System.err.printf("Failed: %s%nThe logs are in %s%n", failure.getMessage(), folder);
      return 1;
    }
    Folders.delete(folder);
    return 0;
  }
}
