package dev.steppe.cli.client.cluster;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.wire.node.EligibilityRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code steppe node}. */
@Command(
    name = "node",
    description = "List, inspect, drain and purge nodes.",
    subcommands = {
      NodeStatus.class,
      NodePlan.class,
      NodeDrain.class,
      NodePoolCommand.class,
      NodeMetaCommand.class,
      NodeCommand.Eligibility.class,
      NodeCommand.Purge.class
    })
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

  @Command(
      name = "purge",
      description = "Forget a node and void its secret. Its allocations are replaced at once.")
  static final class Purge extends ClientCommand {
    @Parameters(paramLabel = "NODE", description = "Its name, its ID, or the start of its ID.")
    String node = "";

    @Override
    protected int run() {
      String id = PrefixLookup.node(api, node);
      api.nodes().purge(id);
      screen.line(
          "Node %s is purged. It needs a join token to come back.".formatted(screen.id(id)));
      return 0;
    }
  }
}
