package dev.steppe.agent.driver;

import java.nio.file.Path;

/** A task's folders on the host, laid out as Nomad does under the allocation's {@code root}. */
public record TaskFolders(Path root, String task) {
  public static final String SHARED = "alloc";
  public static final String LOGS = "alloc/logs";
  public static final String SECRETS = "secrets";

  /** Shared by the allocation's tasks. */
  public Path shared() {
    return root.resolve(SHARED);
  }

  public Path logs() {
    return root.resolve(LOGS);
  }

  /** The task's own folder, where it starts. */
  public Path home() {
    return root.resolve(task);
  }

  public Path local() {
    return home().resolve("local");
  }

  public Path secrets() {
    return home().resolve(SECRETS);
  }

  public Path tmp() {
    return home().resolve("tmp");
  }
}
