package dev.steppe.cli.role;

import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code steppe consul-sync}. */
@Command(
    name = "consul-sync",
    description = "Run a sync worker, which keeps Consul in step for the nodes that do not.",
    footer = "%n" + ConsulFlags.TOKEN_HELP,
    sortOptions = false)
public final class SyncCommand implements Runnable {
  @Mixin ConfigFlags config = new ConfigFlags();
  @Mixin DatabaseFlags database = new DatabaseFlags();

  @Override
  public void run() {
    Map<String, Object> flags = ConsulFlags.properties(null);
    flags.putAll(database.properties());
    RoleSettings settings = config.settings(flags);
    Map<String, Object> properties = DatabaseFlags.completed(settings);
    RoleLog.toConsole(settings);
    ProcessLifecycle.run(lifecycle -> {
      lifecycle.own(Roles.startSync(properties));
      RoleLog.ready("The sync worker is ready");
    });
  }
}
