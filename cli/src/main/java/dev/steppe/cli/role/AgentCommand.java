package dev.steppe.cli.role;

import static java.util.stream.Collectors.joining;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code steppe agent}. */
@Command(
    name = "agent",
    description = "Run a node agent, which runs tasks on this machine.",
    footer = {"%nTasks keep running when the agent stops.", ConsulAccess.TOKEN_HELP},
    sortOptions = false)
public final class AgentCommand implements Runnable {
  @SuppressWarnings("NullAway.Init") // Picocli sets it, or refuses the command.
  @Option(
      names = "-data-dir",
      paramLabel = "DIR",
      required = true,
      description = "Where the node keeps its identity and its allocations.")
  Path dataDir;

  @Option(
      names = "-server",
      paramLabel = "URL",
      split = ",",
      defaultValue = "http://127.0.0.1:4646",
      converter = FlagTypes.Address.class,
      description = "A server; give several to fail over. Default: http://127.0.0.1:4646.")
  List<URI> servers = new ArrayList<>();

  @Option(
      names = "-consul-addr",
      paramLabel = "URL",
      converter = FlagTypes.Address.class,
      description = "The Consul agent that this node's services are registered with.")
  @Nullable URI consul;

  @Option(
      names = "-raw-exec",
      description = "Allow raw_exec tasks, which run as this user with no isolation.")
  boolean rawExec;

  @Option(names = "-name", paramLabel = "NAME", description = "Default: the host's name.")
  @Nullable String name;

  @Option(names = "-dc", paramLabel = "NAME", description = "The datacenter. Default: dc1.")
  @Nullable String datacenter;

  @Option(names = "-node-pool", paramLabel = "NAME", description = "Default: default.")
  @Nullable String pool;

  @Option(names = "-node-class", paramLabel = "NAME", description = "A class for constraints.")
  @Nullable String nodeClass;

  @Option(names = "-meta", paramLabel = "KEY=VALUE", description = "Metadata for constraints.")
  Map<String, String> meta = new LinkedHashMap<>();

  @Mixin CapacityFlags capacity = new CapacityFlags();

  @Override
  public void run() {
    RoleLog.toConsole();
    Lifetime.run(lifetime -> {
      Roles.awaitRegistered(lifetime.own(Roles.startAgent(properties())), lifetime);
      System.out.println("The node is ready");
    });
  }

  private Map<String, Object> properties() {
    Map<String, Object> properties = ConsulAccess.properties(consul);
    properties.putAll(capacity.properties());
    var own = new LinkedHashMap<String, @Nullable Object>();
    own.put("data-dir", dataDir.toAbsolutePath().toString());
    own.put("server", servers.stream().map(URI::toString).collect(joining(",")));
    own.put("raw-exec", rawExec ? true : null);
    own.put("name", name);
    own.put("datacenter", datacenter);
    own.put("pool", pool);
    own.put("node-class", nodeClass);
    meta.forEach((key, value) -> own.put("meta[" + key + "]", value));
    own.forEach((key, value) -> {
      if (value != null) {
        properties.put("steppe.agent." + key, value);
      }
    });
    return properties;
  }
}
