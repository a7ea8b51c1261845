package dev.steppe.cli.client.variable;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Table;
import dev.steppe.client.ApiException;
import dev.steppe.client.ClientException;
import dev.steppe.jobspec.text.Names;
import dev.steppe.wire.variable.VariableView;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe var}. */
@Command(
    name = "var",
    description = "Keep secrets and settings that templates read.",
    subcommands = {
      VariablePlan.class,
      VariablePut.class,
      VariableCommand.Get.class,
      VariableCommand.Listing.class,
      VariableCommand.Purge.class
    })
public final class VariableCommand {

  @Command(name = "get", description = "Show a variable and its items.")
  static final class Get extends ReadCommand {
    @Parameters(paramLabel = "PATH", description = "The variable.")
    String path = "";

    @Option(names = "-item", paramLabel = "KEY", description = "Print only this item's value.")
    @Nullable String item;

    @Override
    protected int run() {
      if (item == null) {
        return show(api.variables().info(path), this::detail);
      }
      Map<String, String> items = itemsOf(api.variables().info(path).get());
      String value = items.get(item);
      if (value == null) {
        throw new ClientException(
            "The variable \"%s\" has no item %s.%s"
                .formatted(path, Names.quoted(item), Names.didYouMean(item, items.keySet())));
      }
      screen.document(value);
      return 0;
    }

    private void detail(VariableView variable) {
      new KeyValues()
          .add("Namespace", variable.namespace())
          .add("Path", variable.path())
          .add("Created", Phrases.time(variable.createTime()))
          .add("Modified", Phrases.time(variable.modifyTime()))
          .add("Check Index", variable.modifyIndex())
          .print(screen);
      screen.heading("Items");
      itemsOf(variable).forEach((key, value) -> screen.line(key, " = ", value));
    }

    private static Map<String, String> itemsOf(VariableView variable) {
      return Objects.requireNonNullElse(variable.items(), Map.of());
    }
  }

  @Command(name = "list", description = "List variables, without their items.")
  static final class Listing extends ReadCommand {
    @Parameters(arity = "0..1", paramLabel = "PREFIX", description = "What their paths start with.")
    String prefix = "";

    @Override
    protected int run() {
      return show(
          api.variables().list().startingWith(prefix),
          variables ->
              Table.of(variables)
                  .column("Namespace", VariableView::namespace)
                  .column("Path", VariableView::path)
                  .column("Modified", each -> Phrases.time(each.modifyTime()))
                  .print(screen, "No variables found."));
    }
  }

  @Command(name = "purge", description = "Delete a variable for good.")
  static final class Purge extends ClientCommand {
    @Parameters(paramLabel = "PATH", description = "The variable.")
    String path = "";

    @Option(
        names = "-check-index",
        paramLabel = "INDEX",
        description = "Purge it only if this is its check index.")
    @Nullable Long checkIndex;

    @Override
    protected int run() {
      try {
        api.variables().purge(path, checkIndex);
      } catch (ApiException e) {
        throw e.isConflict() ? changedSince(screen, api.namespace(), path, checkIndex) : e;
      }
      screen.line("Purged the variable \"%s\".".formatted(path));
      return 0;
    }
  }

  /** The server's answer holds the variable's secrets, so it is not passed on. */
  static ClientException changedSince(
      Screen screen, String namespace, String path, @Nullable Long index) {
    return new ClientException(
        index == null
            ? "The variable \"%s\" is locked, so nothing was changed.".formatted(path)
            : "The check index of \"%s\" is not %d, or it is locked, so nothing was changed. `%s` shows it."
                .formatted(path, index, screen.command(namespace, "var get", path)));
  }
}
