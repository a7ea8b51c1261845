package dev.steppe.cli.client.cluster;

import dev.steppe.cli.client.ClientCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code steppe operator}. */
@Command(
    name = "operator",
    description = "Manage the cluster's keys and preemption, and recover from a restore.",
    subcommands = {OperatorCommand.Root.class, OperatorScheduler.class, OperatorRecover.class})
public final class OperatorCommand {
  @Command(
      name = "root",
      description = "Manage the keys that encrypt variables.",
      subcommands = Keys.class)
  static final class Root {}

  @Command(
      name = "keyring",
      description = "Manage the keys that encrypt variables.",
      subcommands = Rotate.class)
  static final class Keys {}

  @Command(
      name = "rotate",
      description = "Re-encrypt every variable under a new key, while the servers run.")
  static final class Rotate extends ClientCommand {
    @Option(
        names = {"-now", "-full"},
        description = "As in Nomad. Every rotation is both.")
    boolean asInNomad;

    @Override
    protected int run() {
      screen.line(
          "Every variable is now encrypted with the key %s."
              .formatted(api.variables().rotateKey().key().keyId()));
      return 0;
    }
  }
}
