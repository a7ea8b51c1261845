package dev.steppe.cli.role;

import dev.steppe.agent.host.TlsSettings;
import dev.steppe.agent.vault.VaultClient;
import dev.steppe.agent.vault.VaultSettings;
import dev.steppe.api.variable.KeyFile;
import dev.steppe.cli.setup.VaultSetup;
import dev.steppe.consul.ConsulClient;
import dev.steppe.dev.DevDataFolder;
import dev.steppe.dev.consul.ConsulBinary;
import dev.steppe.dev.consul.LocalConsul;
import dev.steppe.dev.consul.LocalConsulSettings;
import dev.steppe.dev.postgres.LocalPostgres;
import dev.steppe.dev.postgres.LocalPostgres.Durability;
import dev.steppe.dev.process.LocalUsers;
import dev.steppe.dev.process.OwnerGate;
import dev.steppe.dev.process.SetupException;
import dev.steppe.dev.vault.LocalVault;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Starts everything that {@code steppe dev} runs. The order matters, because it is also the order
 * of stopping, reversed: nodes go first, while the server can still have their services taken out
 * of Consul, and record that their tasks were stopped on purpose.
 */
final class DevCluster {

  /** A Consul agent's address, and a way to wait until it is up. */
  private record Consul(URI address, Runnable awaitReady) {}

  private static final int FIRST_DYNAMIC_PORT = 20_000;
  private static final int DYNAMIC_PORTS = 12_000;

  private final DevCommand flags;
  private final ProcessLifecycle lifecycle;
  private final DevDataFolder folder;
  private final String joinToken = UUID.randomUUID().toString();

  private DevCluster(DevCommand flags, ProcessLifecycle lifecycle, DevDataFolder folder) {
    this.flags = flags;
    this.lifecycle = lifecycle;
    this.folder = folder;
  }

  /** Returns when a job could run. */
  static void start(DevCommand flags, ProcessLifecycle lifecycle) {
    if (!flags.acl && !LocalUsers.canBeToldApart()) {
      throw new SetupException(
          "Only on Linux can dev mode tell which user is calling. Pass -acl, and run `steppe acl bootstrap` once it is ready.");
    }
    if (flags.startsVault && flags.vault != null) {
      throw new SetupException(
          "Pass -vault to start a Vault, or -vault-addr to use another, but not both.");
    }
    Roles.requireFreePort(flags.port);
    DevDataFolder folder = lifecycle.own(DevDataFolder.open(flags.dataDir));
    RoleLog.toFile(folder.log());
    new DevCluster(flags, lifecycle, folder).start();
  }

  private void start() {
    Consul consul = flags.consul == null ? startConsul() : useConsul(flags.consul);
    System.out.println("Starting Steppe in " + folder.root());
    Map<String, Object> shared = ConsulFlags.properties(consul.address());
    Map<String, Object> withDatabase = new HashMap<>(shared);
    withDatabase.putAll(startPostgres().database("steppe").springProperties());
    withDatabase.put("steppe.acl.enabled", flags.acl);
    withDatabase.put("steppe.acl.join-token", joinToken);
    withDatabase.put(KeyFile.PROPERTY, KeyFile.createIfAbsent(folder.variableKey()).toString());

    lifecycle.checkNotEnding();
    withDatabase.put("server.address", Roles.LOOPBACK);
    withDatabase.put("server.port", flags.port);
    // Otherwise a header could stand in for the caller's address.
    withDatabase.put("server.forward-headers-strategy", "none");
    lifecycle.own(
        LocalUsers.canBeToldApart()
            ? Roles.startServer(withDatabase, OwnerOnly.class)
            : Roles.startServer(withDatabase));
    LocalVault vault = flags.startsVault ? startVault() : null;
    ConfigFlags.put(shared, "steppe.vault.address", vault == null ? flags.vault : vault.address());
    consul.awaitReady().run();

    lifecycle.checkNotEnding();

    var nodes =
        lifecycle.own(
            ParallelStart.start(
                IntStream.range(0, flags.nodes).mapToObj(n -> node(n, shared)).toList()));

    nodes.await().forEach(node -> Roles.awaitRegistered(node, lifecycle));

    System.out.print(
        ReadyBanner.text(
            Roles.serverAddress(flags.port), consul.address(), vault, folder.log(), flags.acl));
    lifecycle.own(() -> System.out.println("\nStopping Steppe and its tasks"));
  }

  private LocalPostgres startPostgres() {
    var postgres = lifecycle.own(LocalPostgres.start(folder.postgres(), Durability.DURABLE));
    var _ = postgres.onExit().thenAccept(lifecycle::fail);
    return postgres;
  }

  /** After the server, since Vault fetches its keys as it is set up. */
  private LocalVault startVault() {
    LocalVault vault =
        lifecycle
            .own(
                LocalVault.start(
                    LocalVault.locate(System.out::println), folder.vault(), OptionalInt.empty()))
            .unseal();
    try (var client = new VaultClient(vault.address(), "", new TlsSettings(null, null, null))) {
      VaultSetup.mountSecrets(client, vault.rootToken());
      URI keys = Roles.serverAddress(flags.port).resolve(VaultSetup.KEYS_PATH);
      List<String> _ =
          new VaultSetup(VaultSettings.USUAL_AUTH_PATH, keys, "")
              .apply(client, vault.rootToken(), true);
      return vault;
    } catch (IOException e) {
      throw new SetupException("Cannot set up Vault. " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SetupException("Interrupted while setting up Vault", e);
    }
  }

  /** Consul takes seconds to elect itself, which it does while the server starts. */
  private Consul startConsul() {
    Path program = ConsulBinary.locate(System.out::println);
    LocalConsulSettings local = forOwnerOnly(LocalConsul.prepare(folder.consul()));
    ParallelStart<LocalConsul> starting =
        lifecycle.own(
            ParallelStart.start(List.of(() -> LocalConsul.start(program, folder.consul(), local))));
    return new Consul(local.address(), () -> warnIfItStops(starting.await().getFirst()));
  }

  private LocalConsulSettings forOwnerOnly(LocalConsulSettings settings) {
    return LocalUsers.canBeToldApart()
        ? PrivateConsul.of(
            settings, folder.consul(), lifecycle.own(OwnerGate.open(settings.httpPort())).socket())
        : settings;
  }

  private void warnIfItStops(LocalConsul consul) {
    var _ =
        consul
            .onExit()
            .thenAccept(news -> {
              if (!lifecycle.isEnding()) {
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
    int ports = DYNAMIC_PORTS / flags.nodes;
    int firstPort = FIRST_DYNAMIC_PORT + index * ports;
    var properties = new HashMap<>(shared);
    properties.putAll(flags.capacity.properties());
    properties.put("steppe.agent.server", Roles.serverAddress(flags.port).toString());
    properties.put("steppe.agent.data-dir", folder.node(name).toString());
    properties.put("steppe.agent.name", name);
    properties.put("steppe.agent.address", Roles.LOOPBACK);
    properties.put("steppe.agent.join-token", joinToken);
    properties.put("steppe.agent.datacenter", "dc1");
    properties.put("steppe.agent.min-dynamic-port", firstPort);
    properties.put("steppe.agent.max-dynamic-port", firstPort + ports - 1);
    properties.put("steppe.agent.raw-exec", true);
    if (index > 0) {
      // They share the machine, whose GPUs must not be given twice.
      properties.put("steppe.agent.nvidia-smi", "");
    }
    properties.put("steppe.agent.connect.proxy", "builtin");
    ConsulBinary.find()
        .ifPresent(
            found -> properties.put("steppe.agent.connect.consul-program", found.toString()));
    properties.put(
        "steppe.agent.docker.allow",
        System.getenv().getOrDefault("STEPPE_AGENT_DOCKER_ALLOW", "host-network"));
    properties.put(
        "steppe.agent.podman.allow",
        System.getenv().getOrDefault("STEPPE_AGENT_PODMAN_ALLOW", "host-network"));
    properties.put("steppe.agent.stop-tasks-on-close", true);
    return () -> Roles.startAgent(properties);
  }
}
