package dev.steppe.cli.client.access;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.output.KeyValues;
import java.util.Objects;
import picocli.CommandLine.Option;

/** A command whose answer is one object. */
abstract class ObjectCommand<T> extends ClientCommand {
  @Option(names = "-json", description = "Print it as JSON.")
  boolean json;

  abstract T answer();

  abstract KeyValues describe(T answer);

  @Override
  protected final int run() {
    T answer = answer();
    if (json) {
      screen.json(Objects.requireNonNull(answer));
    } else {
      describe(answer).print(screen);
    }
    return 0;
  }
}
