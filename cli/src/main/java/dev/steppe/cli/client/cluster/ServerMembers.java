package dev.steppe.cli.client.cluster;

import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.output.Table;
import dev.steppe.wire.cluster.MembersResponse;
import picocli.CommandLine.Command;

/** {@code steppe server members}. */
@Command(name = "members", description = "List the servers. They are equals, with no leader.")
public final class ServerMembers extends ReadCommand {
  @Override
  protected int run() {
    return show(api.cluster().members(), this::print);
  }

  private void print(MembersResponse answer) {
    Table.of(answer.members())
        .column("Name", MembersResponse.Member::name)
        .column("Address", MembersResponse.Member::addr)
        .column("Port", MembersResponse.Member::port)
        .column("Status", member -> Span.status(member.status()))
        .column("Build", member -> member.tags().getOrDefault("build", ""))
        .print(screen);
  }
}
