package dev.steppe.cli.client.alloc;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.wire.allocation.AllocationView;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "exec",
    description = "Run a command inside a task, and exit with its code.",
    footer = "%nFlags go before ALLOCATION: everything after it is the command.")
final class AllocExec extends ClientCommand {
  @Parameters(index = "0", paramLabel = "ALLOCATION", description = "Its ID, or the start of it.")
  String prefix = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "With its arguments.")
  List<String> command = new ArrayList<>();

  @Mixin AllocationChoice choice = new AllocationChoice();

  @Option(names = "-task", paramLabel = "TASK", description = "Needed if there are several.")
  String task = "";

  @Mixin SessionFlags session = new SessionFlags();

  @Override
  protected int run() {
    AllocationView allocation = choice.find(api, prefix);
    String chosen = AllocationChoice.task(allocation, task);
    return session.attend((terminal, out, err) ->
        api.allocations().exec(allocation.id(), chosen, terminal, command, out, err));
  }
}
