package dev.steppe.cli.client.volume;

import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Table;
import dev.steppe.wire.volume.PluginView;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code steppe plugin}. */
@Command(
    name = "plugin",
    description = "Look at CSI plugins.",
    subcommands = PluginCommand.Status.class)
public final class PluginCommand {

  @Command(name = "status", description = "List the plugins, or show one with its tasks.")
  static final class Status extends ReadCommand {
    @Parameters(arity = "0..1", paramLabel = "PLUGIN", description = "The start of a plugin's ID.")
    @Nullable String prefix;

    @Override
    protected int run() {
      if (prefix != null) {
        return show(
            api.volumes()
                .plugin(
                    PrefixLookup.find("plugin", prefix, api.volumes().plugins(), PluginView::id)
                        .id()),
            this::details);
      }
      return show(
          api.volumes().plugins(),
          all ->
              Table.of(all)
                  .column("ID", PluginView::id)
                  .column("Provider", PluginView::provider)
                  .column(
                      "Healthy controllers",
                      each -> each.controllersHealthy() + " of " + each.controllersExpected())
                  .column(
                      "Healthy nodes", each -> each.nodesHealthy() + " of " + each.nodesExpected())
                  .print(screen, "No plugins."));
    }

    private void details(PluginView plugin) {
      new KeyValues()
          .add("ID", plugin.id())
          .add("Provider", plugin.provider())
          .add("Version", plugin.version())
          .print(screen);
      tasks("Controllers", plugin.controllers());
      tasks("Nodes", plugin.nodes());
    }

    private void tasks(String heading, Map<String, PluginView.PluginTaskView> byNode) {
      screen.heading(heading);
      Table.of(byNode.entrySet())
          .column("Node", each -> screen.id(each.getKey()))
          .column("Allocation", each -> screen.id(each.getValue().allocId()))
          .column(
              "Topology",
              each ->
                  Optional.ofNullable(each.getValue().nodeInfo())
                      .map(info -> info.accessibleTopology().segments())
                      .filter(segments -> !segments.isEmpty())
                      .map(String::valueOf)
                      .orElse(""))
          .column("Health", each -> each.getValue().healthDescription())
          .print(screen, "None.");
    }
  }
}
