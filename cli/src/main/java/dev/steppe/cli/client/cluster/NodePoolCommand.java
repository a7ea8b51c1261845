package dev.steppe.cli.client.cluster;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.MetaFlag;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Table;
import dev.steppe.wire.job.JobStub;
import dev.steppe.wire.node.NodePoolRequest;
import dev.steppe.wire.node.NodePoolView;
import dev.steppe.wire.node.NodeStub;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe node pool}. */
@Command(
    name = "pool",
    description = "Manage node pools.",
    subcommands = {
      NodePoolCommand.Apply.class,
      NodePoolCommand.Listing.class,
      NodePoolCommand.Info.class,
      NodePoolCommand.PoolNodes.class,
      NodePoolCommand.PoolJobs.class,
      NodePoolCommand.Delete.class
    })
final class NodePoolCommand {
  @Command(name = "apply", description = "Make or change a pool. What is not given stays as it is.")
  static final class Apply extends ClientCommand {
    @Parameters(paramLabel = "NAME", description = "The pool's name.")
    String name = "";

    @Option(names = "-description", paramLabel = "TEXT", description = "What the pool is for.")
    @Nullable String description;

    @Mixin MetaFlag meta = new MetaFlag();

    @Override
    protected int run() {
      NodePoolView now =
          api.nodes().pool(name).find().orElse(new NodePoolView(name, "", Map.of(), 0, 0));

      api.nodes()
          .applyPool(
              new NodePoolRequest(
                  name,
                  Objects.requireNonNullElse(description, now.description()),
                  meta.appliedTo(now.meta()),
                  null,
                  null));
      screen.line("Node pool \"%s\" is applied.".formatted(name));
      return 0;
    }
  }

  @Command(name = "list", description = "List the pools that you may read.")
  static final class Listing extends ReadCommand {
    @Override
    protected int run() {
      return show(
          api.nodes().pools(),
          all ->
              Table.of(all)
                  .column("Name", NodePoolView::name)
                  .column("Description", NodePoolView::description)
                  .print(screen, "No node pools."));
    }
  }

  @Command(name = "info", description = "Show a pool.")
  static final class Info extends ReadCommand {
    @Parameters(paramLabel = "NAME", description = "The pool's name.")
    String name = "";

    @Override
    protected int run() {
      return show(
          api.nodes().pool(name),
          one -> {
            KeyValues details =
                new KeyValues().add("Name", one.name()).add("Description", one.description());
            one.meta().forEach((key, value) -> details.add("Meta " + key, value));
            details.print(screen);
          });
    }
  }

  @Command(name = "nodes", description = "List the nodes of a pool.")
  static final class PoolNodes extends ReadCommand {
    @Parameters(paramLabel = "NAME", description = "The pool's name.")
    String name = "";

    @Override
    protected int run() {
      return show(
          api.nodes().inPool(name),
          all ->
              Table.of(all)
                  .column("ID", node -> screen.id(node.id()))
                  .column("Name", NodeStub::name)
                  .column("DC", NodeStub::datacenter)
                  .column("Status", NodeStub::status)
                  .print(screen, "No nodes."));
    }
  }

  @Command(name = "jobs", description = "List the jobs that name a pool.")
  static final class PoolJobs extends ReadCommand {
    @Parameters(paramLabel = "NAME", description = "The pool's name.")
    String name = "";

    @Override
    protected int run() {
      return show(
          api.nodes().jobsInPool(name),
          all ->
              Table.of(all)
                  .column("ID", JobStub::id)
                  .column("Namespace", JobStub::namespace)
                  .column("Type", JobStub::type)
                  .column("Status", JobStub::status)
                  .print(screen, "No jobs."));
    }
  }

  @Command(
      name = "delete",
      description = "Delete a pool that has no nodes, and no jobs but dead ones.")
  static final class Delete extends ClientCommand {
    @Parameters(paramLabel = "NAME", description = "The pool's name.")
    String name = "";

    @Override
    protected int run() {
      api.nodes().deletePool(name);
      screen.line("Node pool \"%s\" is deleted.".formatted(name));
      return 0;
    }
  }
}
