package dev.steppe.cli.client.cluster;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.plan.PlanFormat;
import dev.steppe.client.Response;
import dev.steppe.wire.plan.MaintenancePlan;
import dev.steppe.wire.plan.NodePlanRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe node meta}. */
@Command(
    name = "meta",
    description = "Read and edit a node's meta while it runs.",
    subcommands = {NodeMetaCommand.Read.class, NodeMetaCommand.Apply.class})
final class NodeMetaCommand {

  @Command(name = "read", description = "Show a node's meta, and where each key comes from.")
  static final class Read extends ReadCommand {
    @Parameters(paramLabel = "NODE", description = "Its name, its ID, or the start of its ID.")
    String node = "";

    @Override
    protected int run() {
      return show(
          api.nodes().meta(PrefixLookup.node(api, node)),
          view -> {
            var facts = new KeyValues();
            view.meta()
                .forEach((key, value) ->
                    facts.add(
                        key, view.dynamic().containsKey(key) ? value + "  (applied)" : value));
            view.dynamic().keySet().stream()
                .filter(key -> !view.meta().containsKey(key))
                .forEach(key -> facts.add(key, "(unset)"));
            facts.print(screen);
          });
    }
  }

  @Command(name = "apply", description = "Show the plan, and set or unset keys of a node's meta.")
  static final class Apply extends ClientCommand {
    @Parameters(
        index = "0",
        paramLabel = "NODE",
        description = "Its name, its ID, or the start of its ID.")
    String node = "";

    @Parameters(index = "1..*", paramLabel = "KEY=VALUE", description = "A key to set.")
    Map<String, String> values = new TreeMap<>();

    @Option(names = "-unset", split = ",", paramLabel = "KEY", description = "Keys to unset.")
    List<String> unset = new ArrayList<>();

    @Option(names = "-plan", description = "Only show the plan, and exit as `node plan` does.")
    boolean planOnly;

    @Option(names = "-yes", description = "Do not ask before a service would go down.")
    boolean yes;

    @Override
    protected int run() {
      String id = PrefixLookup.node(api, node);
      Map<String, @Nullable String> edits = new TreeMap<>();
      unset.forEach(key -> edits.put(key, null));
      edits.putAll(values);
      Response<MaintenancePlan> plan =
          api.nodes().plan(new NodePlanRequest(List.of(id), null, false, edits));
      int verdict =
          new PlanFormat().printMaintenance(screen, "Editing the meta of " + node, null, plan);
      if (planOnly) {
        return verdict;
      }
      if (!yes
          && plan.value().outages() > 0
          && Screen.onTerminal()
          && !screen.confirms("A service would go down. Apply it all the same?")) {
        screen.line("The node was left as it is.");
        return 1;
      }
      api.nodes().applyMeta(id, edits);
      screen.line("Node %s has the new meta.".formatted(screen.id(id)));
      return 0;
    }
  }
}
