package dev.steppe.cli.role;

import picocli.CommandLine.Option;

/** Where the server listens. */
final class PortFlag {
  @Option(
      names = "-port",
      paramLabel = "N",
      converter = FlagTypes.Port.class,
      description = "The port of the API and the dashboard, on 127.0.0.1. Default: 4646.")
  int number = 4646;
}
