package dev.steppe.cli.client.cluster;

import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.AllocationTable;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.output.Table;
import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.allocation.ResourceTotals;
import dev.steppe.wire.job.TurnsView;
import dev.steppe.wire.node.NodeStub;
import dev.steppe.wire.node.NodeView;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "List nodes, or show one with its allocations.")
final class NodeStatus extends ReadCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "NODE",
      description = "Its name, its ID, or the start of its ID.")
  @Nullable String node;

  @Option(names = "-short", description = "Leave out resources and allocations.")
  boolean brief;

  @Option(names = "-quiet", description = "List only IDs.")
  boolean quiet;

  @Override
  protected int run() {
    warnOfTrouble();
    return node == null
        ? show(api.nodes().list(), this::list)
        : show(api.nodes().info(PrefixLookup.node(api, node)), this::detail);
  }

  private void list(List<NodeStub> nodes) {
    if (quiet) {
      nodes.forEach(each -> screen.line(each.id()));
      return;
    }
    Table.of(nodes, Comparator.comparing(NodeStub::name))
        .column("ID", each -> screen.id(each.id()))
        .column("Node Pool", NodeStub::nodePool)
        .column("DC", NodeStub::datacenter)
        .column("Name", NodeStub::name)
        .column("Class", each -> each.nodeClass().isEmpty() ? "<none>" : each.nodeClass())
        .column("Drain", NodeStub::drain)
        .column("Eligibility", each -> Span.status(each.schedulingEligibility()))
        .column("Status", each -> Span.status(each.status()))
        .print(screen, "No nodes have joined.");
    nodes.stream()
        .filter(each -> each.status().equals("ready") && !each.statusDescription().isEmpty())
        .forEach(each -> screen.line(each.name() + ": " + each.statusDescription()));
  }

  private void detail(NodeView found) {
    details(found);
    if (brief) {
      return;
    }
    List<TurnsView.TurnWaitView> waits =
        found.drain() ? api.nodes().turns(found.id()).get() : List.of();
    if (!waits.isEmpty()) {
      screen.heading("The Drain Waits");
      waits.forEach(wait -> screen.line(NodeDrain.describe(wait)));
    }
    List<AllocationView> allocations = api.nodes().allocations(found.id()).get();
    List<ResourceTotals> held =
        allocations.stream()
            .filter(NodeDrain::isAlive)
            .flatMap(each -> Stream.ofNullable(each.resources()))
            .toList();

    screen.heading("Allocated Resources");
    Table.of(List.of(found.nodeResources()))
        .column("CPU", all -> share(held, ResourceTotals::cpu, all.cpu().cpuShares(), "MHz"))
        .column(
            "Memory", all -> share(held, ResourceTotals::memoryMb, all.memory().memoryMb(), "MB"))
        .column("Disk", all -> share(held, ResourceTotals::diskMb, all.disk().diskMb(), "MB"))
        .print(screen);
    screen.heading("Allocations");
    AllocationTable.print(screen, allocations);
    if (screen.verbose()) {
      values("Attributes", found.attributes());
      values("Meta", found.meta());
    }
  }

  private void details(NodeView found) {
    KeyValues details =
        new KeyValues()
            .add("ID", found.id())
            .add("Name", found.name())
            .add("Address", found.address())
            .add("Node Pool", found.nodePool())
            .add("Class", found.nodeClass())
            .add("DC", found.datacenter())
            .add("Drain", found.drain())
            .add("Eligibility", Span.status(found.schedulingEligibility()))
            .add("Status", Span.status(found.status()));
    if (!found.statusDescription().isEmpty()) {
      details.add("Status Description", found.statusDescription());
    }
    found
        .drivers()
        .forEach((name, driver) ->
            details.add(
                "Driver " + name,
                driver.healthDescription().equals("Healthy")
                    ? Span.status("healthy")
                    : driver.healthDescription()));
    found
        .hostVolumes()
        .forEach((name, volume) ->
            details.add(
                "Volume " + name, volume.path() + (volume.readOnly() ? " (read-only)" : "")));
    for (NodeView.DeviceGroup group :
        Objects.requireNonNullElse(
            found.nodeResources().devices(), List.<NodeView.DeviceGroup>of())) {
      String attributes =
          group.attributes().entrySet().stream()
              .map(each -> ", " + each.getKey() + " " + each.getValue().string())
              .collect(Collectors.joining());
      group
          .instances()
          .forEach(each ->
              details.add(
                  "Device " + each.id(),
                  String.join("/", group.vendor(), group.type(), group.name()) + attributes));
    }
    details.print(screen);
  }

  private static String share(
      List<ResourceTotals> held, ToLongFunction<ResourceTotals> resource, long total, String unit) {
    return "%d/%d %s".formatted(held.stream().mapToLong(resource).sum(), total, unit);
  }

  private void values(String heading, Map<String, String> values) {
    screen.heading(heading);
    KeyValues table = new KeyValues();
    values.forEach(table::add);
    if (table.isEmpty()) {
      screen.line("None.");
    }
    table.print(screen);
  }
}
