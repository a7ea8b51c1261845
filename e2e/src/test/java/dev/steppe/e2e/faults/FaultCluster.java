package dev.steppe.e2e.faults;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.dev.postgres.Database;
import dev.steppe.e2e.harness.Cluster;
import dev.steppe.e2e.harness.PostgresTools;
import dev.steppe.e2e.harness.SmallDisk;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Two servers, two sync workers and three agents. They reach PostgreSQL, each other and Consul only
 * through {@link FaultProxy}s. The run's own clients go direct.
 */
final class FaultCluster extends Cluster {
  static final Duration HEARTBEAT_PERIOD = Duration.ofSeconds(12);
  static final int NODE_MEMORY_MB = 1200;
  static final int NODES = 3;

  /** Past the ports that other tests' tasks get, and short of those of outgoing connections. */
  private static final int FIRST_TASK_PORT = 32_001;

  private static final int PORTS_PER_NODE = 250;

  private static final int DISK_MB = 64;

  final PrivateNetwork network = PrivateNetwork.setUp();
  final Backends backends = new Backends();
  final List<Role> servers = new ArrayList<>();
  final List<Role> workers = new ArrayList<>();
  final List<Role> agents = new ArrayList<>();

  /** By their two ends, as in "server-0>postgres". */
  final Map<String, FaultProxy> links = new HashMap<>();

  /** By their nodes' names. */
  final Map<String, SmallDisk> disks = new HashMap<>();

  private final List<Integer> serverPorts = List.of(port, TestServices.freePort());
  private final List<Integer> agentPorts =
      Stream.generate(TestServices::freePort).limit(NODES).toList();

  void start() {
    backends.postgres.addStandby();
    for (int serverPort : serverPorts) {
      String name = "server-" + servers.size();
      servers.add(withDatabase(name, "server", "-port=" + serverPort));
      links.put("nodes>" + name, new FaultProxy(() -> serverPort));
    }
    servers.forEach(Role::launch);
    backends.startConsul();
    links.put("workers>consul", new FaultProxy(backends.consul()::httpPort));
    IntStream.range(0, 2).forEach(n -> workers.add(withDatabase("worker-" + n, "consul-sync")));
    IntStream.range(0, NODES).forEach(n -> agents.add(agent(n)));
    workers.forEach(Role::launch);
    agents.forEach(Role::launch);
    roles().forEach(role -> assertThat(role.awaitReady()).as(role::log).isTrue());
  }

  List<URI> serverAddresses() {
    return serverPorts.stream().map(number -> URI.create("http://127.0.0.1:" + number)).toList();
  }

  List<Role> roles() {
    return Stream.of(servers, workers, agents).flatMap(List::stream).toList();
  }

  /** The ports through which the role reaches PostgreSQL and other roles, or they reach it. */
  List<Integer> portsOf(Role role) {
    return Stream.of(
            role.name() + ">postgres",
            "nodes>" + role.name(),
            role.name() + ">server-0",
            role.name() + ">server-1")
        .filter(links::containsKey)
        .map(link -> links.get(link).port())
        .toList();
  }

  /** The file in which each task notes its start. */
  Path startLog() {
    return folder.resolve("journal");
  }

  /** An agent listens just before it first calls a server, whether or not one is there. */
  void awaitListening(int agent) {
    eventually()
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(() -> {
          new Socket(FaultProxy.LOOPBACK, agentPorts.get(agent)).close();
          return true;
        });
  }

  @Override
  public URI consul() {
    return backends.consul().address();
  }

  @Override
  public Database database() {
    return backends.postgres.primary();
  }

  static Path logs() {
    return Path.of("target", "faults").toAbsolutePath();
  }

  /** It has what the logs lack: each commit's events, and each write to Consul with its cause. */
  void dumpDatabase() throws IOException {
    Path dump = Files.createDirectories(logs()).resolve("database.sql");
    PostgresTools.run("pg_dump", database(), "--file=" + dump);
  }

  @Override
  public void close() {
    try {
      for (Role role : roles()) {
        role.end(Files.createDirectories(logs()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      super.close();
      links.values().forEach(FaultProxy::close);
      backends.close();
    }
  }

  private Role withDatabase(String name, String... arguments) {
    var link = new FaultProxy(() -> database().port());
    links.put(name + ">postgres", link);
    return role(
        name,
        Map.of(
            "SPRING_DATASOURCE_URL",
            "jdbc:postgresql://127.0.0.1:" + link.port() + "/" + database().name(),
            "SPRING_DATASOURCE_USERNAME",
            database().user(),
            "SPRING_DATASOURCE_PASSWORD",
            database().password(),
            "STEPPE_ACL_ENABLED",
            "false",
            "STEPPE_NODES_HEARTBEATTTL",
            HEARTBEAT_PERIOD.toSeconds() + "s"),
        arguments);
  }

  private Role agent(int number) {
    String name = "node-" + number;
    int firstPort = FIRST_TASK_PORT + number * PORTS_PER_NODE;
    disks.put(name, SmallDisk.mount(folder.resolve(name), DISK_MB));
    return role(
        name,
        Map.of(
            // One node is left to the workers, and two run the sync loop themselves.
            "STEPPE_AGENT_CONSULSYNC",
            String.valueOf(number > 0),
            "STEPPE_AGENT_MINDYNAMICPORT",
            String.valueOf(firstPort),
            "STEPPE_AGENT_MAXDYNAMICPORT",
            String.valueOf(firstPort + PORTS_PER_NODE - 1)),
        "agent",
        "-name=" + name,
        "-data-dir=" + folder.resolve(name),
        "-port=" + agentPorts.get(number),
        "-server="
            + ownLink(name, "server-" + number % 2)
            + ","
            + ownLink(name, "server-" + (number + 1) % 2),
        "-consul-addr=" + through("workers>consul"),
        "-node-cpu=10000",
        "-node-disk=1000000",
        "-node-memory=" + NODE_MEMORY_MB,
        "-raw-exec");
  }

  /** It leads to the link that all nodes share, and lets the firewall tell this node from them. */
  private URI ownLink(String node, String server) {
    var link = new FaultProxy(links.get("nodes>" + server)::port);
    links.put(node + ">" + server, link);
    return link.address();
  }

  private URI through(String link) {
    return links.get(link).address();
  }

  private Role role(String name, Map<String, String> settings, String... arguments) {
    var environment = new HashMap<>(settings);
    // Starts are most of the run's cost, and these spare them their full collections.
    environment.put("JAVA_TOOL_OPTIONS", "-Xms160m -Xmx512m -XX:MetaspaceSize=256m");
    return new Role(name, new WrongClock(roles().size()), environment, arguments);
  }
}
