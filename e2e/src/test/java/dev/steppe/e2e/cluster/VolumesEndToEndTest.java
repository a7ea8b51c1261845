package dev.steppe.e2e.cluster;

import static dev.steppe.e2e.harness.FolderPlugin.PASSWORD;
import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.api.variable.KeyFile;
import dev.steppe.e2e.harness.FolderPlugin;
import dev.steppe.e2e.harness.InProcessCli;
import dev.steppe.e2e.harness.PostgresTools;
import dev.steppe.e2e.harness.Program;
import dev.steppe.e2e.harness.RolesApart;
import dev.steppe.testing.TestServices;
import dev.steppe.wire.volume.HostVolumeView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.json.JsonMapper;

/** One cluster of two nodes, of which the first story kills one. */
@Tag("sandbox")
@Tag("nomad")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class VolumesEndToEndTest {
  private static final String FLAG_SECRET = "mount-password-0815";
  private static final Path PROVIDER = TestServices.newFolder();
  private static final Map<String, Program> AGENTS = new HashMap<>();

  private static RolesApart cluster;
  private static Program server;

  @BeforeAll
  static void startTwoNodesWithThePlugin() {
    cluster =
        RolesApart.using(TestServices.sharedConsul().address())
            .withVariable("STEPPE_NODES_HEARTBEATTTL", "8s")
            .withVariable(
                "STEPPE_VARIABLES_KEYFILE",
                KeyFile.createIfAbsent(TestServices.newFolder().resolve("key")).toString());
    List.of("a", "b").forEach(name -> AGENTS.put(name, cluster.launchAgent(name, true)));
    server = cluster.startServer();
    List<String> java = new ArrayList<>(Program.javaCommand(FolderPlugin.class));
    java.addAll(List.of(PROVIDER.toString(), "${node.unique.name}"));
    run(
        """
        job "folders" {
          type = "system"
          update { min_healthy_time = "100ms" }
          task "plugin" {
            driver = "raw_exec"
            config {
              command = "%s"
              args    = %s
            }
            csi_plugin {
              id             = "folders"
              type           = "monolith"
              health_timeout = "2m"
            }
            resources { memory = 400 }
          }
        }\
        """
            .formatted(
                java.getFirst(),
                JsonMapper.shared().writeValueAsString(java.subList(1, java.size()))));
    awaitPlugins(2);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  @Order(1)
  void aDatabaseKeepsItsDataThroughAReleaseADrainAndAKilledNode() throws IOException {
    assertThat(cluster.nomad("volume", "snapshot", "list", "-plugin=folders").exits(1))
        .contains("Use the provider's own tools");
    assertThat(cluster.nomad("plugin", "status", "folders").succeeds())
        .contains("folders.steppe.dev")
        .containsPattern("Nodes Healthy += 2");
    assertThat(steppe("job", "plan", cluster.jobFile(database("db", 1))).out())
        .contains("missing CSI Volume data[0]");
    assertThat(steppe("volume", "create", volume("not-the-password", "")).exits(1))
        .contains("PERMISSION_DENIED")
        .doesNotContain("not-the-password");
    cluster.nomad("volume", "create", volume(PASSWORD, "")).succeeds();
    String sameName =
        cluster.jobFile(
            Files.readString(Path.of(volume(PASSWORD, ""))).replace("data[0]", "other"));
    assertThat(steppe("volume", "create", sameName).exits(1)).contains("Choose another name");

    run(database("db", 1));
    String first = awaitStarts(1);
    assertThat(
            cluster
                .nomad("node", "status", cluster.allocations("db", "running").getFirst().nodeId())
                .succeeds())
        .containsPattern("CSI Drivers += folders");
    assertThat(steppe("job", "plan", cluster.jobFile(database("rival", 1))).out())
        .contains("taken by db.db on " + first);
    assertThat(cluster.nomad("volume", "delete", "data[0]").exits(1))
        .contains("in use by allocation");

    run(database("db", 2));
    String second = awaitStarts(2);

    steppe("node", "drain", "-enable", "-force", "-yes", second).succeeds();
    String third = awaitStarts(3);
    steppe("node", "eligibility", "-enable", second).succeeds();
    awaitPlugins(2);

    AGENTS.get(third).kill();
    cluster.processes().stream()
        .filter(process ->
            process.info().commandLine().orElse("").contains(cluster.dataFolder(third) + "/"))
        .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
        .toList()
        .forEach(ProcessHandle::destroyForcibly);
    awaitStarts(4);

    assertThat(starts()).containsExactly("1 " + first, "2 " + second, "2 " + third, "2 " + second);
    List<String> journal = new ArrayList<>();
    List.of(first, second)
        .forEach(node -> {
          journal.addAll(arrival(node));
          journal.addAll(List.of("unmount " + node, "unstage " + node, "detach " + node));
        });
    journal.addAll(arrival(third));
    journal.addAll(List.of("pull " + third, "detach " + third));
    journal.addAll(arrival(second));
    assertThat(Files.readAllLines(PROVIDER.resolve("journal"))).isEqualTo(journal);
  }

  @Test
  @Order(2)
  void secretsAreOnlyEverSealed() {
    steppe("operator", "root", "keyring", "rotate").succeeds();
    String tables =
        PostgresTools.sql(cluster.database(), "SELECT schema_to_xml('public', true, false, '')");
    String sealed =
        PostgresTools.sql(cluster.database(), "SELECT encode(sealed, 'escape') FROM variable");
    Stream<String> logs =
        Stream.concat(Stream.of(server), AGENTS.values().stream())
            .map(each -> each.out() + each.err());
    Stream<String> answers =
        Stream.of("/v1/volume/csi/data%5B0%5D", "/v1/volumes?type=csi", "/v1/steppe/audit")
            .map(path -> cluster.get(path).toString());

    assertThat(tables).contains("vol-data");
    assertThat(sealed).isNotEmpty();
    assertThat(
            Stream.of(Stream.of(tables, sealed), logs, answers)
                .flatMap(texts -> texts)
                .noneMatch(text -> text.contains(PASSWORD) || text.contains(FLAG_SECRET)))
        .isTrue();
    assertThat(cluster.get("/v1/vars?namespace=*")).isEmpty();
  }

  @Test
  @Order(2)
  void aNodeThatRegistersItsPluginIsNotTakenForADuplicate() {
    assertThat(AGENTS.values())
        .extracting(each -> each.out() + each.err())
        .noneMatch(log -> log.contains("Another agent") || log.contains("SO_KEEPALIVE"));
  }

  @Test
  @Order(3)
  void aVolumeThatCannotBeUnmountedSaysSoAndCanBeDetachedRegisteredAgainAndDeleted()
      throws IOException {
    String node = cluster.allocations("db", "running").getFirst().nodeId();
    assertThat(cluster.nomad("volume", "detach", "data[0]", node).exits(1)).contains("in use");
    Files.createFile(PROVIDER.resolve(FolderPlugin.BUSY));
    run(database("db", 3));
    eventually()
        .untilAsserted(() ->
            assertThat(cluster.get("/v1/job/db/allocations").toString())
                .containsPattern("Waiting for volume[^}]*target is busy"));
    assertThat(cluster.allocations("db", "pending")).hasSize(1);
    steppe("job", "stop", "db").succeeds();
    eventually()
        .untilAsserted(() ->
            assertThat(steppe("volume", "status", "data").succeeds())
                .contains("unmounting", "target is busy"));
    assertThat(cluster.nomad("volume", "status", "data").succeeds()).contains("vol-data");

    cluster.nomad("volume", "detach", "data[0]", node).succeeds();
    cluster.nomad("volume", "deregister", "data[0]").succeeds();
    assertThat(PROVIDER.resolve("vol-data/data/starts")).exists();

    cluster.nomad("volume", "register", volume(PASSWORD, "external_id = \"vol-data\"")).succeeds();
    steppe("volume", "delete", "data[0]").succeeds();
    assertThat(PROVIDER.resolve("vol-data")).doesNotExist();
    assertThat(PostgresTools.sql(cluster.database(), "SELECT count(*) FROM variable"))
        .isEqualTo("0");
  }

  @Test
  @Order(4)
  void aDynamicHostVolumeIsMadeUsedAndDeleted() {
    cluster
        .nomad(
            "volume",
            "create",
            cluster.jobFile(
                """
                type      = "host"
                name      = "scratch[0]"
                plugin_id = "mkdir"
                parameters { mode = "0777" }\
                """))
        .succeeds();
    HostVolumeView volume =
        cluster
            .api()
            .volumes()
            .host(cluster.api().volumes().list("host").get().getFirst().id())
            .get();
    Path folder = Path.of(volume.hostPath());

    run(
        database("local", 1)
            .replaceAll(
                "(?s)type += \"csi\".*?per_alloc",
                "source = \"scratch\"\nsticky = true\nper_alloc"));
    eventually().until(() -> Files.exists(folder.resolve("starts")));
    assertThat(cluster.nomad("volume", "status", "-type=host", volume.id()).succeeds())
        .contains("ready", volume.hostPath());
    assertThat(cluster.nomad("volume", "claim", "list").succeeds()).contains("local", "scratch[0]");
    assertThat(steppe("volume", "delete", "-type=host", volume.id()).exits(1)).contains("in use");

    steppe("job", "stop", "local").succeeds();
    String twin =
        cluster
            .put(
                "/v1/volume/host/register",
                Map.of(
                    "Volume",
                    Map.of(
                        "Name", "twin", "NodeID", volume.nodeId(), "HostPath", volume.hostPath())))
            .at("/Volume/ID")
            .asString();
    assertThat(steppe("volume", "delete", "-type=host", volume.id()).exits(1))
        .contains("holds another volume");
    steppe("volume", "delete", "-type=host", twin).succeeds();
    cluster.nomad("volume", "delete", "-type=host", volume.id()).succeeds();
    assertThat(folder).doesNotExist();
    assertThat(steppe("volume", "claim", "list").succeeds()).contains("No claims.");
  }

  private static List<String> arrival(String node) {
    return List.of(
        "attach " + node,
        "stage %s xfs [password=%s]".formatted(node, FLAG_SECRET),
        "mount " + node);
  }

  private static String volume(String password, String more) {
    return cluster.jobFile(
        """
        type      = "csi"
        id        = "data[0]"
        name      = "data"
        plugin_id = "folders"
        %s
        capability {
          access_mode     = "single-node-writer"
          attachment_mode = "file-system"
        }
        mount_options {
          fs_type     = "ext4"
          mount_flags = ["password=%s"]
        }
        secrets { password = "%s" }\
        """
            .formatted(more, FLAG_SECRET, password));
  }

  private static String database(String job, int release) {
    return """
    job "%s" {
      update { min_healthy_time = "100ms" }
      group "db" {
        meta { steppe_surge = 1 }
        volume "data" {
          type            = "csi"
          source          = "data"
          access_mode     = "single-node-writer"
          attachment_mode = "file-system"
          mount_options { fs_type = "xfs" }
          per_alloc = true
        }
        task "db" {
          driver = "exec"
          config {
            command = "/bin/sh"
            args    = ["-c", "echo %d ${node.unique.name} >>/data/starts; exec sleep 3600"]
          }
          volume_mount {
            volume      = "data"
            destination = "/data"
          }
          resources { memory = 32 }
        }
      }
    }\
    """
        .formatted(job, release);
  }

  /** What the database has written, wherever its volume is mounted. */
  private static List<String> starts() throws IOException {
    return Files.readAllLines(
        Path.of(Files.readString(PROVIDER.resolve("vol-data/published")), "starts"));
  }

  /** Gives the node of the last. */
  private static String awaitStarts(int count) {
    List<String> lines =
        eventually()
            .ignoreExceptionsInstanceOf(IOException.class)
            .until(VolumesEndToEndTest::starts, found -> found.size() >= count);
    eventually().until(() -> cluster.allocations("db", "running").size() == 1);
    return lines.getLast().substring(2);
  }

  private static void awaitPlugins(int count) {
    eventually()
        .until(() ->
            cluster
                .api()
                .volumes()
                .plugin("folders")
                .find()
                .filter(plugin -> plugin.nodesHealthy() == count)
                .isPresent());
  }

  private static void run(String job) {
    steppe("job", "run", "-detach", cluster.jobFile(job)).succeeds();
  }

  private static Program.Result steppe(String... arguments) {
    return InProcessCli.steppe(cluster, arguments);
  }
}
