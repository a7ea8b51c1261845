package dev.steppe.cli.client.cluster;

import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.output.Table;
import dev.steppe.client.SteppeClient;
import dev.steppe.wire.cluster.MembersResponse;
import picocli.CommandLine.Command;

/** {@code steppe server members}. */
@Command(name = "members", description = "List the servers. They are equals, with no leader.")
public final class ServerMembers extends ReadCommand {
  @Override
  protected int run(SteppeClient api, Screen screen) {
    return show(screen, api.cluster().members(), answer -> print(screen, answer));
  }

  private static void print(Screen screen, MembersResponse answer) {
    Table table = Table.of("Name", "Address", "Port", "Status", "Build");
    for (MembersResponse.Member member : answer.members()) {
      table.row(
          member.name(),
          member.addr(),
          member.port(),
          Span.status(member.status()),
          member.tags().getOrDefault("build", ""));
    }
    table.print(screen);
  }
}
