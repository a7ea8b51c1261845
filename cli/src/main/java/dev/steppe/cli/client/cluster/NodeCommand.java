package dev.steppe.cli.client.cluster;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.wire.node.EligibilityRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code steppe node}. */
@Command(
    name = "node",
    description = "List, inspect and drain nodes.",
    subcommands = {NodeStatus.class, NodeDrain.class, NodeCommand.Eligibility.class})
public final class NodeCommand {

  @Command(
      name = "eligibility",
      description = "Let a node take new work, or not. What runs there stays.")
  static final class Eligibility extends ClientCommand {
    @Mixin NodeSwitch target = new NodeSwitch();

    @Override
    protected int run() {
      String eligibility = target.enable() ? "eligible" : "ineligible";
      String id = PrefixLookup.node(api, target.node);
      api.nodes().setEligibility(id, new EligibilityRequest(eligibility));
      screen.line("Node %s is %s for new work.".formatted(screen.id(id), eligibility));
      return 0;
    }
  }
}
