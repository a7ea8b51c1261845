package dev.steppe.cli.client.cluster;

import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.AllocationTable;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.output.Table;
import dev.steppe.client.SteppeClient;
import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.allocation.ResourceTotals;
import dev.steppe.wire.node.NodeStub;
import dev.steppe.wire.node.NodeView;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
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
  protected int run(SteppeClient api, Screen screen) {
    return node == null
        ? show(screen, api.nodes().list(), all -> list(screen, all))
        : show(
            screen,
            api.nodes().info(PrefixLookup.node(api, node)),
            found -> detail(api, screen, found));
  }

  private void list(Screen screen, List<NodeStub> nodes) {
    if (quiet) {
      nodes.forEach(each -> screen.line(each.id()));
      return;
    }
    Table table =
        Table.of("ID", "Node Pool", "DC", "Name", "Class", "Drain", "Eligibility", "Status");
    nodes.stream()
        .sorted(Comparator.comparing(NodeStub::name))
        .forEach(each ->
            table.row(
                screen.id(each.id()),
                each.nodePool(),
                each.datacenter(),
                each.name(),
                each.nodeClass().isEmpty() ? "<none>" : each.nodeClass(),
                each.drain(),
                Span.status(each.schedulingEligibility()),
                Span.status(each.status())));
    table.print(screen, "No nodes have joined.");
  }

  private void detail(SteppeClient api, Screen screen, NodeView found) {
    facts(found).print(screen);
    if (brief) {
      return;
    }
    List<AllocationView> allocations = api.nodes().allocations(found.id()).get();
    List<ResourceTotals> held =
        allocations.stream()
            .filter(NodeDrain::isAlive)
            .flatMap(each -> Stream.ofNullable(each.resources()))
            .toList();
    NodeView.NodeResources total = found.nodeResources();
    screen.heading("Allocated Resources");
    Table.of("CPU", "Memory", "Disk")
        .row(
            share(held, ResourceTotals::cpu, total.cpu().cpuShares(), "MHz"),
            share(held, ResourceTotals::memoryMb, total.memory().memoryMb(), "MB"),
            share(held, ResourceTotals::diskMb, total.disk().diskMb(), "MB"))
        .print(screen);
    screen.heading("Allocations");
    AllocationTable.print(screen, allocations);
    if (screen.verbose()) {
      values(screen, "Attributes", found.attributes());
      values(screen, "Meta", found.meta());
    }
  }

  private static Table facts(NodeView found) {
    Table facts =
        Table.facts()
            .fact("ID", found.id())
            .fact("Name", found.name())
            .fact("Address", found.address())
            .fact("Node Pool", found.nodePool())
            .fact("Class", found.nodeClass())
            .fact("DC", found.datacenter())
            .fact("Drain", found.drain())
            .fact("Eligibility", Span.status(found.schedulingEligibility()))
            .fact("Status", Span.status(found.status()));
    found
        .drivers()
        .forEach((name, driver) ->
            facts.fact(
                "Driver " + name,
                driver.healthDescription().equals("Healthy")
                    ? Span.status("healthy")
                    : driver.healthDescription()));
    found
        .hostVolumes()
        .forEach((name, volume) ->
            facts.fact(
                "Volume " + name, volume.path() + (volume.readOnly() ? " (read-only)" : "")));
    return facts;
  }

  private static String share(
      List<ResourceTotals> held, ToLongFunction<ResourceTotals> resource, long total, String unit) {
    return "%d/%d %s".formatted(held.stream().mapToLong(resource).sum(), total, unit);
  }

  private static void values(Screen screen, String heading, Map<String, String> values) {
    screen.heading(heading);
    Table table = Table.facts();
    values.forEach(table::fact);
    table.print(screen, "None.");
  }
}
