package dev.steppe.cli.role;

import dev.steppe.api.server.LocalServer;
import dev.steppe.dev.process.SetupException;
import java.util.Map;

/**
 * Runs one role as the whole process. It is apart from the commands so that help, which reads them
 * all, needs no Spring.
 */
final class RoleProcess {
  private RoleProcess() {}

  static void server(RoleSettings settings) {
    Map<String, Object> properties = DatabaseFlags.completed(settings);
    TlsFlags.check(settings);
    var databaseWait = new DatabaseWait(properties);
    RoleLog.toConsole(settings);
    Lifetime.run(lifetime -> {
      databaseWait.await(lifetime);
      LocalServer self = lifetime.own(Roles.startServer(properties)).getBean(LocalServer.class);
      RoleLog.ready("The server is ready at " + self.address());
    });
  }

  static void syncWorker(RoleSettings settings) {
    Map<String, Object> properties = DatabaseFlags.completed(settings);
    RoleLog.toConsole(settings);
    Lifetime.run(lifetime -> {
      lifetime.own(Roles.startSync(properties));
      RoleLog.ready("The sync worker is ready");
    });
  }

  static void agent(RoleSettings settings) {
    if (settings.get("steppe.agent.data-dir").isEmpty()) {
      throw new SetupException("Name the node's folder with -data-dir or steppe.agent.data-dir.");
    }
    TlsFlags.check(settings);
    RoleLog.toConsole(settings);
    Lifetime.run(lifetime -> {
      Roles.awaitRegistered(lifetime.own(Roles.startAgent(settings.properties())), lifetime);
      RoleLog.ready("The node is ready");
    });
  }
}
