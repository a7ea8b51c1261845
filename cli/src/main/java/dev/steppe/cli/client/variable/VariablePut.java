package dev.steppe.cli.client.variable;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.jobfile.InputFiles;
import dev.steppe.client.ApiException;
import dev.steppe.client.ClientException;
import dev.steppe.wire.variable.VariableRequest;
import dev.steppe.wire.variable.VariableView;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "put", description = "Make a variable, or replace all of its items.")
final class VariablePut extends ClientCommand {
  @Parameters(index = "0", paramLabel = "PATH", description = "Such as nomad/jobs/web.")
  String path = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "KEY=VALUE",
      description = "An item. KEY=@FILE reads a file, and KEY=- standard input.")
  List<String> items = new ArrayList<>();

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
          api.variables().put(path, new VariableRequest(readItems(), null), expected);
      screen.line(
          "Wrote the variable \"%s\". Its check index is %d."
              .formatted(written.path(), written.modifyIndex()));
      return 0;
    } catch (ApiException e) {
      throw e.isConflict() ? conflict() : e;
    }
  }

  private ClientException conflict() {
    return checkIndex != null
        ? VariableCommand.changedSince(path, checkIndex)
        : new ClientException(
            "The variable \"%s\" exists. Pass -force or -check-index to replace all of its items."
                .formatted(path));
  }

  private Map<String, String> readItems() {
    Map<String, String> read = new TreeMap<>();
    for (String item : items) {
      int equals = item.indexOf('=');
      if (equals < 1) {
        // Named by its place, since it may be a secret.
        throw new ClientException("Item %d is not KEY=VALUE.".formatted(read.size() + 1));
      }
      String key = item.substring(0, equals);
      if (read.put(key, value(item.substring(equals + 1))) != null) {
        throw new ClientException("The key \"%s\" is given twice.".formatted(key));
      }
    }
    return read;
  }

  private static String value(String given) {
    if (given.equals(InputFiles.STANDARD_INPUT)) {
      return exactText(given);
    }
    if (given.startsWith("@")) {
      return exactText(given.substring(1));
    }
    return given.startsWith("\\@") ? given.substring(1) : given;
  }

  private static String exactText(String file) {
    try {
      return StandardCharsets.UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(InputFiles.bytes(file)))
          .toString();
    } catch (CharacterCodingException e) {
      throw new ClientException("%s is not UTF-8 text. Encode it as base64.".formatted(file), e);
    }
  }
}
