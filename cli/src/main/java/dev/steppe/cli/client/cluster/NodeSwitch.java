package dev.steppe.cli.client.cluster;

import dev.steppe.client.ClientException;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A node, and whether to switch something on or off for it. */
final class NodeSwitch {
  @Parameters(paramLabel = "NODE", description = "Its name, its ID, or the start of its ID.")
  String node = "";

  @Option(names = "-enable", description = "Switch it on.")
  boolean on;

  @Option(names = "-disable", description = "Switch it off.")
  boolean off;

  boolean enable() {
    if (on == off) {
      throw new ClientException("Give either -enable or -disable.");
    }
    return on;
  }
}
