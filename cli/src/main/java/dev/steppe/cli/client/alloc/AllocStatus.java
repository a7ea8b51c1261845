package dev.steppe.cli.client.alloc;

import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.AllocationTable;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.ProblemText;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.output.Table;
import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.allocation.ResourceTotals;
import dev.steppe.wire.allocation.TaskStateView;
import dev.steppe.wire.problem.ProblemView;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    description = "Show an allocation: why it exists, its ports and its tasks' events.")
final class AllocStatus extends ReadCommand {
  @Parameters(paramLabel = "ALLOCATION", description = "Its ID, or the start of it.")
  String prefix = "";

  @Override
  protected int run() {
    return show(
        api.allocations().info(PrefixLookup.allocation(api, prefix).id()),
        allocation -> {
          details(allocation);
          problems(allocation);
          screen.heading("History");
          Table.of(allocation.history())
              .column("Time", event -> Phrases.time(event.time()))
              .column("Event", AllocationView.HistoryEvent::type)
              .column("Version", AllocationView.HistoryEvent::jobVersion)
              .column("Reason", event -> event.reason().description())
              .print(screen);
          allocation.taskStates().forEach(this::task);
        });
  }

  private void details(AllocationView allocation) {
    KeyValues details =
        new KeyValues()
            .add("ID", allocation.id())
            .add("Name", allocation.name())
            .add("Job ID", allocation.jobId())
            .add("Job Version", allocation.jobVersion())
            .add("Node", allocation.nodeName() + " (" + screen.id(allocation.nodeId()) + ")")
            .add("Client Status", Span.status(allocation.clientStatus()))
            .add("Client Description", allocation.clientDescription())
            .add("Desired Status", allocation.desiredStatus())
            .add("Desired Description", allocation.desiredDescription())
            .add("Health", Span.status(AllocationTable.health(allocation)))
            .add("Canary", AllocationTable.isCanary(allocation) ? "true" : "")
            .add("Replaces", screen.id(allocation.previousAllocation()))
            .add("Replaced By", screen.id(allocation.nextAllocation()))
            .add("Created", Phrases.ago(allocation.createTime()));
    ResourceTotals resources = allocation.resources();
    if (resources != null) {
      details.add(
          "Resources",
          "%d MHz, %d MB of memory, %d MB of disk"
              .formatted(resources.cpu(), resources.memoryMb(), resources.diskMb()));
    }
    if (allocation.allocatedResources() != null) {
      allocation
          .allocatedResources()
          .tasks()
          .forEach((task, share) ->
              Stream.ofNullable(share.devices())
                  .flatMap(List::stream)
                  .forEach(given ->
                      details.add(
                          "Devices of " + task,
                          "%s (%s/%s/%s)"
                              .formatted(
                                  String.join(", ", given.deviceIds()),
                                  given.vendor(),
                                  given.type(),
                                  given.name()))));
      for (var port : allocation.allocatedResources().shared().ports()) {
        String mapped = port.to() > 0 ? " -> " + port.to() : "";
        details.add("Port " + port.label(), port.hostIp() + ":" + port.value() + mapped);
      }
    }
    allocation.consulErrors().forEach(error -> details.add("Consul Error", Span.bad(error)));
    details.print(screen);
  }

  private void problems(AllocationView allocation) {
    var text = new ProblemText(screen);
    List<ProblemView> present =
        api.in(allocation.namespace()).cluster().problemsOf(allocation.jobId()).find().stream()
            .flatMap(found -> found.problems().stream())
            .filter(problem ->
                problem.allocId().equals(allocation.id())
                    && problem.deploymentId().isEmpty()
                    && !Set.of("failed", "complete").contains(allocation.clientStatus()))
            .toList();
    if (!present.isEmpty()) {
      screen.heading("Problems");
      present.forEach(text::printCause);
    }
    AllocationView.DiagnosisView diagnosis = allocation.diagnosis();
    if (diagnosis != null) {
      screen.heading(
          "What was wrong at %s, in version %d"
              .formatted(Phrases.time(diagnosis.time()), diagnosis.jobVersion()));
      diagnosis.problems().forEach(text::printCause);
    }
  }

  private void task(String name, TaskStateView state) {
    screen.heading(
        "Task \"%s\" is %s%s, after %s"
            .formatted(
                name,
                state.state(),
                state.failed() ? " and has failed" : "",
                Phrases.count(state.restarts(), "restart")));
    Table.of(state.events().reversed())
        .column("Time", event -> Phrases.time(event.time()))
        .column("Type", TaskStateView.TaskEvent::type)
        .column("Description", TaskStateView.TaskEvent::displayMessage)
        .print(screen, "No events yet.");
  }
}
