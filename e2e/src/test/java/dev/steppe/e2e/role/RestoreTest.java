package dev.steppe.e2e.role;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.steppe.cli.role.Roles;
import dev.steppe.dev.postgres.Database;
import dev.steppe.dev.process.Programs;
import dev.steppe.e2e.harness.ConsulWatcher;
import dev.steppe.e2e.harness.Http;
import dev.steppe.e2e.harness.InProcessCli;
import dev.steppe.e2e.harness.Program;
import dev.steppe.e2e.harness.WebJob;
import dev.steppe.testing.TestServices;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;

class RestoreTest {
  private final Path folder = TestServices.newFolder();
  private final URI consul = TestServices.sharedConsul().address();
  private final int port = TestServices.freePort();
  private final URI server = Roles.serverAddress(port);

  @Test
  void aDumpRestoredIntoAnEmptyDatabaseAdoptsItsRunningTasksWithNoRestartAndNoFlap() {
    Path tools = postgresTools();
    Database lost = TestServices.newDatabase();
    Database restored = TestServices.newDatabase();
    String dump = folder.resolve("steppe.dump").toString();

    try (var _ = startNode()) {
      List<String> before;
      ConsulWatcher service;
      try (var _ = startServer(lost)) {
        steppe(
            "job",
            "run",
            InProcessCli.save(
                folder,
                "web.hcl",
                WebJob.text("restored", 1)
                    .replace(
                        "exec jwebserver",
                        "exec " + Path.of(System.getProperty("java.home"), "bin", "jwebserver"))));
        service = TestServices.closeAtExit(new ConsulWatcher(consul, "restored"));
        before = tasks();
        run(tools.resolve("pg_dump"), lost, "--format=custom", "--file=" + dump);
        // The cluster moves on after its backup, so the node has seen later indexes than the
        // dump's.
        for (String flag : List.of("-disable", "-enable", "-disable", "-enable")) {
          steppe("node", "eligibility", flag, "survivor");
        }
      }

      run(tools.resolve("pg_restore"), restored, "--no-owner", "--single-transaction", dump);

      try (var _ = startServer(restored)) {
        // A third instance can turn healthy only once the node follows the new
        // database.
        steppe("job", "scale", "restored", "3");
        service.awaitPassing(3);

        assertThat(before).hasSize(2);
        assertThat(tasks()).hasSize(3).containsAll(before);
        List<ConsulWatcher.Instance> original = service.history().getFirst().passing();
        assertThat(original).hasSize(2);
        assertThat(service.history()).allMatch(state -> state.passing().containsAll(original));
        steppe("job", "stop", "restored");
        service.close();
      }
    }
  }

  /** Each allocation, with all that would change if its task were started again. */
  private List<String> tasks() {
    return Http.json(Http.get(server.resolve("/v1/job/restored/allocations")))
        .valueStream()
        .map(allocation ->
            Stream.of(
                    "/ID",
                    "/ClientStatus",
                    "/TaskStates/server/StartedAt",
                    "/TaskStates/server/Restarts")
                .map(field -> allocation.requiredAt(field).asString())
                .collect(Collectors.joining(" ")))
        .toList();
  }

  private ConfigurableApplicationContext startServer(Database database) {
    var properties = new HashMap<>(database.springProperties());
    properties.putAll(
        Map.of("server.port", port, "steppe.acl.enabled", false, "logging.level.root", "warn"));
    return Roles.startServer(properties);
  }

  private ConfigurableApplicationContext startNode() {
    return Roles.startAgent(
        Map.of(
            "steppe.agent.name",
            "survivor",
            "steppe.agent.server",
            server.toString(),
            "steppe.agent.data-dir",
            folder.resolve("node").toString(),
            "steppe.agent.raw-exec",
            true,
            "steppe.agent.stop-tasks-on-close",
            true,
            "steppe.consul.address",
            consul.toString()));
  }

  private void steppe(String... arguments) {
    InProcessCli.offline(
            Stream.concat(Stream.of(arguments), Stream.of("-address=" + server))
                .toArray(String[]::new))
        .succeeds();
  }

  private static void run(Path tool, Database database, String... arguments) {
    var command = new ArrayList<>(List.of(tool.toString(), "--dbname=" + database.name()));
    command.addAll(List.of(arguments));
    Program.start(
            command,
            Map.of(
                "PGHOST", database.host(),
                "PGPORT", String.valueOf(database.port()),
                "PGUSER", database.user(),
                "PGPASSWORD", database.password()))
        .result()
        .succeeds();
  }

  private static Path postgresTools() {
    Optional<Path> found = Programs.find("pg_dump", Programs.path());
    assumeTrue(found.isPresent() || "true".equals(System.getenv("CI")), "no pg_dump");
    assertThat(found).as("pg_dump on PATH").isPresent();
    return found.get().getParent();
  }
}
