package dev.steppe.cli.client.cluster;

import dev.steppe.cli.client.ClientCommand;
import picocli.CommandLine.Command;

/** {@code steppe system}. */
@Command(
    name = "system",
    description = "Maintain the cluster.",
    subcommands = SystemCommand.Collect.class)
public final class SystemCommand {

  @Command(
      name = "gc",
      description = "Forget now all ended allocations, evaluations and child jobs, and down nodes.")
  static final class Collect extends ClientCommand {
    @Override
    protected int run() {
      api.cluster().collectGarbage();
      return 0;
    }
  }
}
