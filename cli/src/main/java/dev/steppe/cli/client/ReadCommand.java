package dev.steppe.cli.client;

import dev.steppe.client.ApiQuery;
import dev.steppe.client.Response;
import dev.steppe.wire.cluster.AgentHealth;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** A command that only reads, and so can print the server's answer as it came. */
public abstract class ReadCommand extends ClientCommand {
  @Option(names = "-json", description = "Print the server's answer as JSON.")
  boolean json;

  /** Prints the answer: as JSON if that was asked for, else through {@code text}. */
  protected final <T> int show(ApiQuery<T> query, Consumer<T> text) {
    Response<T> answer = query.fetch();
    if (json) {
      screen.json(answer.json());
    } else {
      text.accept(answer.value());
    }
    return 0;
  }

  protected final boolean printsJson() {
    return json;
  }

  /**
   * Says so, and returns true, if what the servers show may not be what the nodes run, or cannot be
   * changed.
   */
  protected final boolean warnOfTrouble() {
    AgentHealth.RoleHealth health = api.cluster().health().get().server();
    if (!health.ok()) {
      screen.warn(health.message());
    }
    return !health.ok();
  }

  /** Runs another command in this one's place. */
  protected final int delegate(ReadCommand other) throws InterruptedException {
    other.api = api;
    other.screen = screen;
    other.json = json;
    return other.run();
  }
}
