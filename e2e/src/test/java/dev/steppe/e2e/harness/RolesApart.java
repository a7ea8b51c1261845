package dev.steppe.e2e.harness;

import dev.steppe.dev.postgres.Database;
import dev.steppe.testing.TestConsul;
import dev.steppe.testing.TestServices;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A cluster whose roles are separate processes, which a test starts, kills and starts again. Each
 * method returns once its role is ready.
 */
public final class RolesApart extends Cluster {
  private static TestConsul sharedConsul;

  private final Supplier<Database> database;
  private final String databaseUrl;
  private final URI consul;
  private final List<Program> programs = new ArrayList<>();
  private final Map<String, String> variables =
      new HashMap<>(Map.of("STEPPE_ACL_ENABLED", "false"));

  private Duration skew = Duration.ZERO;

  private final Map<String, String> agentVariables = new HashMap<>();

  private RolesApart(URI consul, Supplier<Database> database, String databaseUrl) {
    this.database = database;
    this.databaseUrl = databaseUrl;
    this.consul = consul;
  }

  /** The Consul of the tests in the {@link SecondLane}, whose names must not meet the others'. */
  public static synchronized TestConsul sharedConsul() {
    if (sharedConsul == null) {
      sharedConsul = TestServices.newConsul();
    }
    return sharedConsul;
  }

  /** An empty database, with no role running yet. */
  public static RolesApart using(URI consul) {
    return using(consul, TestServices.newDatabase());
  }

  public static RolesApart using(URI consul, Database database) {
    return TestServices.closeAtExit(new RolesApart(consul, () -> database, database.jdbcUrl()));
  }

  /** The same, where the roles follow a failover. */
  public static RolesApart using(URI consul, ReplicatedPostgres postgres) {
    return TestServices.closeAtExit(new RolesApart(consul, postgres::primary, postgres.jdbcUrl()));
  }

  /** Sets a variable for every server and sync worker that is started from now on. */
  public RolesApart withVariable(String name, String value) {
    variables.put(name, value);
    return this;
  }

  /** Every role that is started from now on has a clock that is this far ahead. */
  public RolesApart withClock(Duration skew) {
    this.skew = skew;
    return this;
  }

  /** Sets a variable for every agent that is started from now on. */
  public RolesApart withAgentVariable(String name, String value) {
    agentVariables.put(name, value);
    return this;
  }

  /** Starts the server that clients and agents use. */
  public Program startServer() {
    return startServer(port);
  }

  /** Starts a further server. */
  public Program startServer(int listening) {
    return startWithDatabase("server", "-port=" + listening).awaitOutput("The server is ready");
  }

  public Program startSync() {
    return startWithDatabase("consul-sync").awaitOutput("The sync worker is ready");
  }

  /** Starts a node's agent. The same name gives the same data folder, and so the same node. */
  public Program startAgent(String name) {
    return startAgent(name, true);
  }

  /** Without {@code syncs} it leaves its Consul to a worker, as an agent of 0.1.0 does. */
  public Program startAgent(String name, boolean syncs) {
    return launchAgent(name, syncs).awaitOutput("The node is ready");
  }

  /** Does not wait, since an agent is ready only once a server has accepted it. */
  public Program launchAgent(String name, boolean syncs) {
    List<String> arguments =
        List.of(
            "agent",
            "-name=" + name,
            "-data-dir=" + dataFolder(name),
            "-server=" + address(),
            "-consul-addr=" + consul,
            "-raw-exec");
    var environment = new HashMap<>(agentVariables);
    if (!syncs) {
      environment.put("STEPPE_AGENT_CONSULSYNC", "false");
    }
    return start(environment, arguments);
  }

  /** That of the node with this name, whether or not it has started. */
  public Path dataFolder(String name) {
    return folder.resolve(name);
  }

  @Override
  public URI consul() {
    return consul;
  }

  @Override
  public Database database() {
    return database.get();
  }

  @Override
  public void close() {
    programs.forEach(Program::kill);
    programs.clear();
    super.close();
  }

  private Program startWithDatabase(String... command) {
    var arguments = new ArrayList<>(List.of(command));
    arguments.add("-database-url=" + databaseUrl);
    arguments.add("-database-user=" + database().user());
    variables.put("SPRING_DATASOURCE_PASSWORD", database().password());
    return start(variables, arguments);
  }

  private Program start(Map<String, String> environment, List<String> arguments) {
    var all = new HashMap<>(environment);
    all.putAll(ClockSkew.variables(skew));
    Program program = Program.steppe(all, arguments);
    programs.add(program);
    return program;
  }
}
