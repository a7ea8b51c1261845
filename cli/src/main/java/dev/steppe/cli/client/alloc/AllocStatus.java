package dev.steppe.cli.client.alloc;

import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.AllocationTable;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.output.Table;
import dev.steppe.cli.client.output.Tone;
import dev.steppe.client.SteppeClient;
import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.allocation.ResourceTotals;
import dev.steppe.wire.allocation.TaskStateView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    description = "Show an allocation: why it exists, its ports and its tasks' events.")
final class AllocStatus extends ReadCommand {
  @Parameters(paramLabel = "ALLOCATION", description = "Its ID, or the start of it.")
  String prefix = "";

  @Override
  protected int run(SteppeClient api, Screen screen) {
    return show(
        screen,
        api.allocations().info(PrefixLookup.allocation(api, prefix).id()),
        allocation -> {
          facts(screen, allocation);
          screen.heading("History");
          Table history = Table.of("Time", "Event", "Version", "Reason");
          allocation
              .history()
              .forEach(event ->
                  history.row(
                      Phrases.time(event.time()),
                      event.type(),
                      event.jobVersion(),
                      event.reason().description()));
          history.print(screen);
          allocation.taskStates().forEach((name, state) -> task(screen, name, state));
        });
  }

  private static void facts(Screen screen, AllocationView allocation) {
    Table facts =
        Table.facts()
            .fact("ID", allocation.id())
            .fact("Name", allocation.name())
            .fact("Job ID", allocation.jobId())
            .fact("Job Version", allocation.jobVersion())
            .fact("Node", allocation.nodeName() + " (" + screen.id(allocation.nodeId()) + ")")
            .fact("Client Status", Span.status(allocation.clientStatus()))
            .fact("Desired Status", allocation.desiredStatus())
            .fact("Desired Description", allocation.desiredDescription())
            .fact("Health", Span.status(AllocationTable.health(allocation)))
            .fact("Canary", AllocationTable.isCanary(allocation) ? "true" : "")
            .fact("Replaces", screen.id(allocation.previousAllocation()))
            .fact("Replaced By", screen.id(allocation.nextAllocation()))
            .fact("Created", Phrases.ago(allocation.createTime()));
    ResourceTotals resources = allocation.resources();
    if (resources != null) {
      facts.fact(
          "Resources",
          "%d MHz, %d MB of memory, %d MB of disk"
              .formatted(resources.cpu(), resources.memoryMb(), resources.diskMb()));
    }
    if (allocation.allocatedResources() != null) {
      allocation
          .allocatedResources()
          .shared()
          .ports()
          .forEach(port ->
              facts.fact(
                  "Port " + port.label(),
                  port.hostIp() + ":" + port.value() + (port.to() > 0 ? " -> " + port.to() : "")));
    }
    allocation
        .consulErrors()
        .forEach(error -> facts.fact("Consul Error", new Span(Tone.BAD, error)));
    facts.print(screen);
  }

  private static void task(Screen screen, String name, TaskStateView state) {
    screen.heading(
        "Task \"%s\" is %s%s, after %s"
            .formatted(
                name,
                state.state(),
                state.failed() ? " and has failed" : "",
                Phrases.count(state.restarts(), "restart")));
    Table events = Table.of("Time", "Type", "Description");
    state
        .events()
        .reversed()
        .forEach(
            event -> events.row(Phrases.time(event.time()), event.type(), event.displayMessage()));
    events.print(screen, "No events yet.");
  }
}
