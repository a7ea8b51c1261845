package dev.steppe.cli.client.cluster;

import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.alloc.AllocCommand;
import dev.steppe.cli.client.job.JobCommandGroup;
import dev.steppe.cli.client.rollout.DeploymentCommand;
import dev.steppe.cli.client.rollout.EvalCommand;
import dev.steppe.client.ClientException;
import dev.steppe.wire.cluster.SearchRequest;
import dev.steppe.wire.cluster.SearchResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code steppe status}, which hands over to the status command of whatever it finds. */
@Command(name = "status", description = "List jobs, or show whatever has an ID that starts so.")
public final class StatusCommand extends ReadCommand {
  private static final Map<String, Class<?>> COMMAND_BY_KIND =
      Map.of(
          "jobs", JobCommandGroup.class,
          "allocs", AllocCommand.class,
          "nodes", NodeCommand.class,
          "deployment", DeploymentCommand.class,
          "evals", EvalCommand.class);

  private record Match(String kind, Class<?> command, String id) {}

  @Parameters(
      arity = "0..1",
      paramLabel = "ID",
      description = "Of a job, allocation, node, deployment or evaluation.")
  @Nullable String prefix;

  @Override
  protected int run() throws InterruptedException {
    if (prefix == null) {
      return delegate(parsed(JobCommandGroup.class, "status"));
    }
    Match match = find(prefix);
    return delegate(parsed(match.command(), "status", "--", match.id()));
  }

  private static ReadCommand parsed(Class<?> kind, String... arguments) {
    return new CommandLine(kind)
        .setExpandAtFiles(false)
        .parseArgs(arguments)
        .asCommandLineList()
        .getLast()
        .getCommand();
  }

  private Match find(String prefix) {
    SearchResponse found = api.cluster().search(new SearchRequest(prefix, "all"));
    var matches = new ArrayList<Match>();
    COMMAND_BY_KIND.forEach((kind, command) -> {
      for (String id : found.matches().getOrDefault(kind, List.of())) {
        matches.add(new Match(kind, command, id));
      }
    });
    if (matches.isEmpty()) {
      throw new ClientException("Nothing has an ID that starts with \"%s\".".formatted(prefix));
    }
    List<Match> exact = matches.stream().filter(match -> match.id().equals(prefix)).toList();
    List<Match> best = exact.isEmpty() ? matches : exact;
    if (best.size() > 1) {
      throw PrefixLookup.ambiguous(
          "thing", prefix, best.stream().map(match -> match.kind() + ": " + match.id()).sorted());
    }
    return best.getFirst();
  }
}
