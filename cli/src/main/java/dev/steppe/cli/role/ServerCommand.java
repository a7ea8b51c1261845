package dev.steppe.cli.role;

import dev.steppe.api.variable.KeyFile;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code steppe server}. */
@Command(
    name = "server",
    description = "Run a server: the API, the scheduler and the dashboard.",
    footer = "%n" + ConsulAccess.TOKEN_HELP,
    sortOptions = false)
public final class ServerCommand implements Runnable {
  @Mixin PortFlag port = new PortFlag();
  @Mixin DatabaseFlags database = new DatabaseFlags();

  @Option(
      names = "-consul-addr",
      paramLabel = "URL",
      converter = FlagTypes.Address.class,
      description = "Register this server with this Consul agent, as the service \"steppe\".")
  @Nullable URI consul;

  @Option(
      names = "-variable-key-file",
      paramLabel = "FILE",
      description = "The keys that encrypt variables. Make one with `openssl rand -base64 32`.")
  @Nullable Path variableKeyFile;

  @Override
  public void run() {
    Map<String, Object> properties = ConsulAccess.properties(consul);
    properties.putAll(database.properties());
    if (variableKeyFile != null) {
      properties.put(KeyFile.PROPERTY, variableKeyFile.toString());
    }
    Roles.requireFreePort(port.number);
    Lifetime.run(lifetime -> {
      lifetime.own(Roles.startServer(port.number, properties));
      System.out.println("The server is ready at " + Roles.serverAddress(port.number));
    });
  }
}
