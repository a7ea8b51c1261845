package dev.steppe.cli.role;

import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code steppe dev}. */
@Command(
    name = "dev",
    description = "Run a whole cluster on this machine, with its own PostgreSQL and Consul.",
    footer = {
      "%nCtrl-C stops everything, tasks included. Jobs run again at the next start.",
      ConsulFlags.TOKEN_HELP
    },
    sortOptions = false)
public final class DevCommand implements Runnable {
  @Option(
      names = "-data-dir",
      paramLabel = "DIR",
      description = "Where everything is kept between runs. Default: .steppe.")
  Path dataDir = Path.of(".steppe");

  @Option(
      names = "-port",
      paramLabel = "N",
      converter = FlagTypes.Port.class,
      description = "The port of the API and the dashboard, on 127.0.0.1. Default: 4646.")
  int port = 4646;

  @Option(
      names = "-nodes",
      paramLabel = "N",
      converter = FlagTypes.NodeCount.class,
      description = "How many nodes to run, up to 100. Default: 1.")
  int nodes = 1;

  @Mixin CapacityFlags capacity = new CapacityFlags();

  @Option(
      names = "-consul-addr",
      paramLabel = "URL",
      converter = FlagTypes.Address.class,
      description = "Use this Consul agent, and start none.")
  @Nullable URI consul;

  @Option(names = "-vault", description = "Also run a Vault, set up for tasks to log in.")
  boolean startsVault;

  @Option(
      names = "-vault-addr",
      paramLabel = "URL",
      converter = FlagTypes.Address.class,
      description = "Use this Vault. `steppe setup vault` sets it up.")
  @Nullable URI vault;

  @Option(
      names = "-acl",
      description = "Switch access control on. `steppe acl bootstrap` gives the first token.")
  boolean acl;

  @Override
  public void run() {

    ProcessLifecycle.run(lifecycle -> DevCluster.start(this, lifecycle));
  }
}
