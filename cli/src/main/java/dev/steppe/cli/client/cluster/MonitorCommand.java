package dev.steppe.cli.client.cluster;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.PrefixLookup;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code steppe monitor}. */
@Command(name = "monitor", description = "Follow the log of a server, or of a node's agent.")
public final class MonitorCommand extends ClientCommand {
  @Option(
      names = {"-node", "-node-id"},
      paramLabel = "NODE",
      description = "Its name, its ID, or the start of its ID. Default: the server that answers.")
  String node = "";

  @Option(
      names = "-log-level",
      paramLabel = "LEVEL",
      description = "debug, info (the default), warn or error.")
  String level = "info";

  @Option(names = "-json", description = "Print each line as a JSON object.")
  boolean json;

  @Override
  protected int run() {
    api.nodes()
        .monitor(
            node.isEmpty() ? "" : PrefixLookup.node(api, node),
            level,
            json,
            new FileOutputStream(FileDescriptor.out));
    return 0;
  }
}
