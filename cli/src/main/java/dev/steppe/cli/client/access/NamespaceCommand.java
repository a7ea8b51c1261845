package dev.steppe.cli.client.access;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.MetaFlag;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Table;
import dev.steppe.wire.cluster.NamespaceView;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe namespace}. */
@Command(
    name = "namespace",
    description = "Manage namespaces.",
    subcommands = {
      NamespaceCommand.Apply.class,
      NamespaceCommand.Listing.class,
      NamespaceCommand.Status.class,
      NamespaceCommand.Delete.class
    })
public final class NamespaceCommand {
  @Command(
      name = "apply",
      description = "Make or change a namespace. What is not given stays as it is.")
  static final class Apply extends ClientCommand {
    @Parameters(paramLabel = "NAME", description = "The namespace's name.")
    String name = "";

    @Option(names = "-description", paramLabel = "TEXT", description = "What the namespace is for.")
    @Nullable String description;

    @Mixin MetaFlag meta = new MetaFlag();

    @Mixin FenceFlags fences = new FenceFlags();

    @Override
    protected int run() {
      NamespaceView now =
          api.cluster()
              .namespace(name)
              .find()
              .orElse(new NamespaceView(name, "", Map.of(), "", null, null, 0, 0));

      api.cluster()
          .applyNamespace(
              fences.request(
                  now,
                  Objects.requireNonNullElse(description, now.description()),
                  meta.appliedTo(now.meta())));
      screen.line("Namespace \"%s\" is applied.".formatted(name));
      return 0;
    }
  }

  @Command(name = "list", description = "List the namespaces that you may use.")
  static final class Listing extends ReadCommand {
    @Override
    protected int run() {
      return show(
          api.cluster().namespaces(),
          all ->
              Table.of(all)
                  .column("Name", NamespaceView::name)
                  .column("Description", NamespaceView::description)
                  .print(screen, "No namespaces."));
    }
  }

  @Command(name = "status", description = "Show a namespace.")
  static final class Status extends ReadCommand {
    @Parameters(paramLabel = "NAME", description = "The namespace's name.")
    String name = "";

    @Override
    protected int run() {
      return show(
          api.cluster().namespace(name),
          one -> {
            KeyValues details =
                new KeyValues().add("Name", one.name()).add("Description", one.description());
            FenceFlags.describe(one).forEach(details::add);
            one.meta().forEach((key, value) -> details.add("Meta " + key, value));
            details.print(screen);
          });
    }
  }

  @Command(
      name = "delete",
      description = "Delete a namespace that has no variables, and no jobs but dead ones.")
  static final class Delete extends ClientCommand {
    @Parameters(paramLabel = "NAME", description = "The namespace's name.")
    String name = "";

    @Override
    protected int run() {
      api.cluster().deleteNamespace(name);
      screen.line("Namespace \"%s\" is deleted.".formatted(name));
      return 0;
    }
  }
}
