package dev.steppe.cli.role;

import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code steppe consul-sync}. */
@Command(
    name = "consul-sync",
    description = "Run a sync worker, which keeps the nodes' Consul agents in step.",
    footer = "%n" + ConsulAccess.TOKEN_HELP,
    sortOptions = false)
public final class SyncCommand implements Runnable {
  @Mixin DatabaseFlags database = new DatabaseFlags();

  @Override
  public void run() {
    Map<String, Object> properties = ConsulAccess.properties(null);
    properties.putAll(database.properties());
    RoleLog.toConsole();
    Lifetime.run(lifetime -> {
      lifetime.own(Roles.startSync(properties));
      System.out.println("The sync worker is ready");
    });
  }
}
