package dev.steppe.cli.client;

import dev.steppe.cli.client.api.Api;
import dev.steppe.cli.client.api.ApiPath;
import dev.steppe.cli.client.output.Screen;
import java.util.function.Consumer;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** A command that only reads, and so can print the server's answer as it came. */
public abstract class ReadCommand extends ClientCommand {
  @Option(names = "-json", description = "Print the server's answer as JSON.")
  boolean json;

  /** Prints what is at {@code path}: as JSON if that was asked for, else through {@code text}. */
  protected <T> int show(Api api, Screen screen, ApiPath path, Class<T> type, Consumer<T> text) {
    JsonNode answer = api.get(path, JsonNode.class);
    if (json) {
      screen.json(answer);
    } else {
      text.accept(Api.convert(answer, type));
    }
    return 0;
  }
}
