package dev.steppe.cli.role;

import static java.util.stream.Collectors.joining;

import dev.steppe.dev.process.SetupException;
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
    footer = {"%nTasks keep running when the agent stops.", ConsulFlags.TOKEN_HELP},
    sortOptions = false)
public final class AgentCommand implements Runnable {
  @Mixin ConfigFlags config = new ConfigFlags();

  @Option(
      names = "-data-dir",
      paramLabel = "DIR",
      description = "Where the node keeps its identity and its allocations.")
  @Nullable Path dataDir;

  @Option(
      names = "-server",
      paramLabel = "URL",
      split = ",",
      converter = FlagTypes.Server.class,
      description = "Servers to try in turn, or consul://steppe. Default: http://127.0.0.1:4646.")
  List<URI> servers = new ArrayList<>();

  @Option(
      names = "-advertise",
      paramLabel = "IP",
      description = "Where this node and its tasks are reached. Default: 127.0.0.1.")
  @Nullable String advertise;

  @Option(
      names = "-bind",
      paramLabel = "IP",
      description = "Where to listen for the servers' requests. Default: -advertise.")
  @Nullable String bind;

  @Option(
      names = "-port",
      paramLabel = "N",
      converter = FlagTypes.Port.class,
      description = "The port for them. Default: any free one.")
  @Nullable Integer port;

  @Mixin TlsFlags tls = new TlsFlags();

  @Option(
      names = "-consul-addr",
      paramLabel = "URL",
      converter = FlagTypes.Address.class,
      description = "The Consul agent that this node's services are registered with.")
  @Nullable URI consul;

  @Option(
      names = "-vault-addr",
      paramLabel = "URL",
      converter = FlagTypes.Address.class,
      description = "The Vault that this node's tasks log in to.")
  @Nullable URI vault;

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

  @Option(
      names = "-join-token-file",
      paramLabel = "FILE",
      description = "Holds the token that lets a new node join.")
  @Nullable Path joinTokenFile;

  @Override
  public void run() {
    RoleSettings settings = config.settings(properties());
    if (settings.get("steppe.agent.data-dir").isEmpty()) {
      throw new SetupException("Name the node's folder with -data-dir or steppe.agent.data-dir.");
    }
    TlsFlags.check(settings);
    RoleLog.toConsole(settings);
    ProcessLifecycle.run(lifecycle -> {
      Roles.awaitRegistered(lifecycle.own(Roles.startAgent(settings.properties())), lifecycle);
      RoleLog.ready("The node is ready");
    });
  }

  private Map<String, Object> properties() {
    Map<String, Object> properties = ConsulFlags.properties(consul);
    properties.putAll(capacity.properties());
    properties.putAll(tls.properties());
    ConfigFlags.put(properties, "steppe.vault.address", vault);
    var own = new LinkedHashMap<String, @Nullable Object>();
    own.put("data-dir", dataDir == null ? null : dataDir.toAbsolutePath());
    own.put(
        "server",
        servers.isEmpty() ? null : servers.stream().map(URI::toString).collect(joining(",")));
    own.put("address", advertise);
    own.put("listener.bind", bind);
    own.put("listener.port", port);
    own.put("raw-exec", rawExec ? true : null);
    own.put("name", name);
    own.put("datacenter", datacenter);
    own.put("pool", pool);
    own.put("node-class", nodeClass);
    meta.forEach((key, value) -> own.put("meta[" + key + "]", value));
    own.put("join-token-file", joinTokenFile);
    own.forEach((key, value) -> ConfigFlags.put(properties, "steppe.agent." + key, value));
    return properties;
  }
}
