package dev.steppe.cli.client.volume;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.Table;
import dev.steppe.wire.volume.StickyClaimView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code steppe volume claim}. */
@Command(
    name = "claim",
    description = "Manage the ties of instances to their sticky host volumes.",
    subcommands = {StickyClaimCommand.Listing.class, StickyClaimCommand.Delete.class})
final class StickyClaimCommand {

  @Command(name = "list", description = "List the claims.")
  static final class Listing extends ReadCommand {
    @Override
    protected int run() {
      return show(
          api.volumes().stickyClaims(),
          all ->
              Table.of(all)
                  .column("ID", each -> screen.id(each.id()))
                  .column(
                      "Instance",
                      each ->
                          "%s.%s[%d]".formatted(each.jobId(), each.taskGroupName(), each.index()))
                  .column("Volume", StickyClaimView::volumeName)
                  .column("Node", each -> screen.id(each.nodeId()))
                  .print(screen, "No claims."));
    }
  }

  @Command(name = "delete", description = "Let an instance's next allocation take another volume.")
  static final class Delete extends ClientCommand {
    @Parameters(paramLabel = "CLAIM", description = "The start of the claim's ID.")
    String prefix = "";

    @Override
    protected int run() {
      String id =
          PrefixLookup.find("claim", prefix, api.volumes().stickyClaims(), StickyClaimView::id)
              .id();
      api.volumes().deleteStickyClaim(id);
      screen.line("Claim %s is deleted.".formatted(screen.id(id)));
      return 0;
    }
  }
}
