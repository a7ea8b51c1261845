package dev.steppe.cli.client.variable;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.client.ApiException;
import dev.steppe.client.ClientException;
import dev.steppe.wire.variable.VariableRequest;
import dev.steppe.wire.variable.VariableView;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "put", description = "Make a variable, or replace all of its items.")
final class VariablePut extends ClientCommand {
  @Mixin VariableItems given = new VariableItems();

  @Option(names = "-force", description = "Replace the variable if it exists.")
  boolean force;

  @Option(
      names = "-check-index",
      paramLabel = "INDEX",
      description = "Replace it only if this is its check index.")
  @Nullable Long checkIndex;

  @Override
  protected int run() {
    if (force && checkIndex != null) {
      throw new ClientException("Give -force or -check-index, not both.");
    }
    try {
      // 0 means that it must be new.
      Long expected = force ? null : Objects.requireNonNullElse(checkIndex, 0L);
      VariableView written =
          api.variables().put(given.path, new VariableRequest(given.read(), null), expected);
      screen.line(
          "Wrote the variable \"%s\". Its check index is %d."
              .formatted(written.path(), written.modifyIndex()));
      return 0;
    } catch (ApiException e) {
      throw e.isConflict() ? conflict() : e;
    }
  }

  private ClientException conflict() {
    return checkIndex != null || force
        ? VariableCommand.changedSince(screen, api.namespace(), given.path, checkIndex)
        : new ClientException(
            "The variable \"%s\" exists. Pass -force or -check-index to replace all of its items."
                .formatted(given.path));
  }
}
