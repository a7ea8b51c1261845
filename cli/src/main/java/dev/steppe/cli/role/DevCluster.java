package dev.steppe.cli.role;

import dev.steppe.api.variable.KeyFile;
import dev.steppe.consul.ConsulClient;
import dev.steppe.dev.DevDataFolder;
import dev.steppe.dev.consul.ConsulBinary;
import dev.steppe.dev.consul.LocalConsul;
import dev.steppe.dev.consul.LocalConsulSettings;
import dev.steppe.dev.postgres.LocalPostgres;
import dev.steppe.dev.postgres.LocalPostgres.Durability;
import dev.steppe.dev.process.SetupException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Starts everything that {@code steppe dev} runs. The order matters, because it is also the order
 * of stopping, reversed: nodes go first, while the server and the sync worker can still take their
 * services out of Consul and record that their tasks were stopped on purpose.
 */
final class DevCluster {
  /**
   * What the flags say.
   *
   * @param capacity the agent properties that say what each node advertises
   * @param consul the user's own agent, or null to start one
   */
  record Settings(
      Path dataDir,
      int port,
      int nodes,
      Map<String, Object> capacity,
      @Nullable URI consul,
      boolean acl) {}

  /** A Consul agent's address, and a way to wait until it is up. */
  private record Consul(URI address, Runnable awaitReady) {}

  private static final int FIRST_DYNAMIC_PORT = 20_000;
  private static final int DYNAMIC_PORTS = 12_000;

  private final Settings settings;
  private final Lifetime lifetime;
  private final DevDataFolder folder;
  private final String joinToken = UUID.randomUUID().toString();

  private DevCluster(Settings settings, Lifetime lifetime, DevDataFolder folder) {
    this.settings = settings;
    this.lifetime = lifetime;
    this.folder = folder;
  }

  /** Returns when a job could run. */
  static void start(Settings settings, Lifetime lifetime) {
    Roles.requireFreePort(settings.port());
    DevDataFolder folder = lifetime.own(DevDataFolder.open(settings.dataDir()));
    RoleLog.toFile(folder.log());
    new DevCluster(settings, lifetime, folder).start();
  }

  private void start() {
    Consul consul = settings.consul() == null ? startConsul() : useConsul(settings.consul());
    System.out.println("Starting Steppe in " + folder.root());
    Map<String, Object> shared = ConsulFlags.properties(consul.address());
    Map<String, Object> withDatabase = new HashMap<>(shared);
    withDatabase.putAll(startPostgres().database("steppe").springProperties());
    withDatabase.put("steppe.acl.enabled", settings.acl());
    withDatabase.put("steppe.acl.join-token", joinToken);
    withDatabase.put(KeyFile.PROPERTY, KeyFile.createIfAbsent(folder.variableKey()).toString());

    lifetime.checkNotEnding();
    withDatabase.put("server.address", Roles.LOOPBACK);
    withDatabase.put("server.port", settings.port());
    lifetime.own(Roles.startServer(withDatabase));
    consul.awaitReady().run();

    lifetime.checkNotEnding();
    Together<ConfigurableApplicationContext> sync =
        lifetime.own(Together.start(List.of(() -> Roles.startSync(withDatabase))));
    var nodes =
        lifetime.own(
            Together.start(
                IntStream.range(0, settings.nodes()).mapToObj(n -> node(n, shared)).toList()));
    sync.await();
    nodes.await().forEach(node -> Roles.awaitRegistered(node, lifetime));

    System.out.print(
        Welcome.text(
            Roles.serverAddress(settings.port()), consul.address(), folder.log(), settings.acl()));
    lifetime.own(() -> System.out.println("\nStopping Steppe and its tasks"));
  }

  private LocalPostgres startPostgres() {
    var postgres = lifetime.own(LocalPostgres.start(folder.postgres(), Durability.DURABLE));
    var _ = postgres.onExit().thenAccept(lifetime::fail);
    return postgres;
  }

  /** Consul takes seconds to elect itself, which it does while the server starts. */
  private Consul startConsul() {
    Path program = ConsulBinary.locate(System.out::println);
    LocalConsulSettings local = LocalConsul.prepare(folder.consul());
    Together<LocalConsul> starting =
        lifetime.own(
            Together.start(List.of(() -> LocalConsul.start(program, folder.consul(), local))));
    return new Consul(local.address(), () -> warnIfItStops(starting.await().getFirst()));
  }

  private void warnIfItStops(LocalConsul consul) {
    var _ =
        consul
            .onExit()
            .thenAccept(news -> {
              if (!lifetime.isEnding()) {
                System.err.println("Warning: " + news);
              }
            });
  }

  private static Consul useConsul(URI address) {
    if (!ConsulClient.hasLeader(address)) {
      throw new SetupException(
          "No Consul with a leader answers at %s. Start it, or leave out -consul-addr."
              .formatted(address));
    }
    return new Consul(address, () -> {});
  }

  private Supplier<ConfigurableApplicationContext> node(int index, Map<String, Object> shared) {
    String name = "node-" + (index + 1);
    // All nodes share 127.0.0.1, so each gets its own part of the dynamic ports.
    int ports = DYNAMIC_PORTS / settings.nodes();
    int firstPort = FIRST_DYNAMIC_PORT + index * ports;
    var properties = new HashMap<>(shared);
    properties.putAll(settings.capacity());
    properties.put("steppe.agent.server", Roles.serverAddress(settings.port()).toString());
    properties.put("steppe.agent.data-dir", folder.node(name).toString());
    properties.put("steppe.agent.name", name);
    properties.put("steppe.agent.address", Roles.LOOPBACK);
    properties.put("steppe.agent.join-token", joinToken);
    properties.put("steppe.agent.datacenter", "dc1");
    properties.put("steppe.agent.min-dynamic-port", firstPort);
    properties.put("steppe.agent.max-dynamic-port", firstPort + ports - 1);
    properties.put("steppe.agent.raw-exec", true);
    properties.put("steppe.agent.connect.proxy", "builtin");
    ConsulBinary.find()
        .ifPresent(
            found -> properties.put("steppe.agent.connect.consul-program", found.toString()));
    properties.put(
        "steppe.agent.docker.allow",
        System.getenv().getOrDefault("STEPPE_AGENT_DOCKER_ALLOW", "host-network"));
    properties.put("steppe.agent.stop-tasks-on-close", true);
    return () -> Roles.startAgent(properties);
  }
}
