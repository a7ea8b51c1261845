package dev.steppe.agent;

import static dev.steppe.agent.Containers.IDLE;
import static dev.steppe.agent.Containers.NO_RESTART;
import static dev.steppe.agent.Containers.awaitPage;
import static dev.steppe.agent.Containers.container;
import static dev.steppe.agent.Containers.inspect;
import static dev.steppe.agent.Containers.messages;
import static dev.steppe.agent.Containers.withPorts;
import static dev.steppe.agent.TestAllocation.block;
import static dev.steppe.agent.TestAllocation.task;
import static dev.steppe.agent.TestNode.eventually;
import static dev.steppe.core.cluster.Report.Status.COMPLETE;
import static dev.steppe.core.cluster.Report.Status.FAILED;
import static dev.steppe.core.cluster.Report.Status.RUNNING;
import static dev.steppe.testing.TestEngine.IMAGE;
import static dev.steppe.testing.TestEngine.containersOf;
import static dev.steppe.testing.TestEngine.docker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Grant.BoundPort;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Tag("docker")
@EnabledIf("dev.steppe.testing.TestEngine#isThere")
class DockerTest {
  @RegisterExtension final TestNode node = new TestNode();

  @Test
  void aContainerCanOpenTheDeviceThatItWasGivenWithoutFurtherConsent() throws IOException {
    // A link gives it a name that no container has. With an ipc_mode, /dev/shm would be covered.
    Path device =
        Files.createSymbolicLink(
            Path.of("/dev/shm", "steppe-" + UUID.randomUUID()), Path.of("/dev/zero"));
    try {
      node.set("steppe.agent.devices.a.name", "acme/source/zero")
          .set("steppe.agent.devices.a.paths", device.toString());
      var given =
          node.declare(
                  "type = \"batch\"",
                  container(
                      "t",
                      "head -c 5 %s | wc -c; echo $STEPPE_DEVICES".formatted(device),
                      "ipc_mode = 'none'"))
              .withDevice("a", "acme", "source")
              .assign();
      assertThat(given.await(COMPLETE).output("t")).containsExactly("5", "a");
    } finally {
      Files.delete(device);
    }
  }

  @Test
  void aContainerGetsWhatItsConfigSays() throws IOException {
    node.set("steppe.agent.docker.allow", "volumes,devices,host-namespaces")
        .set("steppe.agent.docker.allow-caps", "net_admin");
    Path outside = TestServices.newFolder();
    Files.setAttribute(outside, "unix:mode", 0755);
    Files.writeString(outside.resolve("file"), "from the node\n");
    String config =
        """
        work_dir = '/local'
        hostname = 'box-${NOMAD_ALLOC_INDEX}'
        labels { team = '${NOMAD_JOB_ID}' }
        ports = ['http']
        dns_servers = ['127.0.0.9']
        extra_hosts = ['db:127.0.0.8']
        volumes = ['%s:/outside:ro', 'local/made:/made']
        mount {
          type = 'tmpfs'
          target = '/scratch'
          tmpfs_options { size = 1000000 }
        }
        mounts = [{ type = 'bind', source = 'local', target = '/again', readonly = true }]
        devices = [{ host_path = '/dev/null', container_path = '/dev/void' }]
        logging {
          type = 'local'
          config { max-file = 3 }
        }
        cap_add = ['net_admin']
        cap_drop = ['mknod']
        group_add = ['44']
        ipc_mode = 'host'
        interactive = true
        ulimit { nofile = '100:200' }
        sysctl = { 'net.core.somaxconn' = '777' }
        pids_limit = 50
        cpu_hard_limit = true
        """
            .formatted(outside);
    String script =
        """
        pwd; hostname; id -u; cat /outside/file /proc/sys/net/core/somaxconn; ulimit -n
        grep db /etc/hosts; grep nameserver /etc/resolv.conf; ls /dev/void
        echo hello >$NOMAD_TASK_DIR/index.html; echo shared >$NOMAD_ALLOC_DIR/data/note
        touch $NOMAD_SECRETS_DIR/key /scratch/x && echo writable
        touch /alloc/logs/x /outside/x /again/x 2>&1 | grep -c Read-only
        exec httpd -f -p $NOMAD_PORT_http
        """;
    int port = TestServices.freePort();
    String resources = block("resources", "memory = 32", "memory_max = 64", "cpu = 200");
    var web =
        withPorts(
                node.declare(
                    "",
                    container(
                        "t",
                        script,
                        config,
                        resources,
                        "user = \"1234\"",
                        "kill_timeout = \"1ms\"")),
                new BoundPort("http", "127.0.0.1", port, 8080))
            .assign()
            .await(RUNNING);

    assertThat(web.awaitOutput("t", 11))
        .containsExactly(
            "/local",
            "box-0",
            "1234",
            "from the node",
            "777",
            "100",
            "127.0.0.8\tdb",
            "nameserver 127.0.0.9",
            "/dev/void",
            "writable",
            "3");
    awaitPage(port, "hello");
    assertThat(web.lines("alloc/data/note")).containsExactly("shared");
    JsonNode made = inspect(web, "t");
    assertThat(made.at("/Config/Labels/team").asString()).isEqualTo("j");
    assertThat(made.at("/Config/OpenStdin").asBoolean()).isTrue();
    assertThat(made.path("HostConfig").toString())
        .contains("\"Memory\":67108864", "\"MemoryReservation\":33554432", "\"CpuShares\":200")
        .contains("NET_ADMIN", "MKNOD", "NET_RAW", "\"GroupAdd\":[\"44\"]", "\"IpcMode\":\"host\"")
        .contains("\"PidsLimit\":50", "\"CpuPeriod\":100000", "\"max-file\":\"3\"");
    assertThat(web.report().addresses().get("t"))
        .isEqualTo(made.at("/NetworkSettings/Networks/bridge/IPAddress").asString());
    web.stop().await(COMPLETE);
    eventually().until(() -> containersOf(web.id).isEmpty());
  }

  @Test
  void theNodeRefusesWhatItHasNotAllowedEvenBehindAReferenceOrALink() {
    Path outside = TestServices.newFolder();
    String prestart = block("lifecycle", "hook = 'prestart'");
    Map<TestAllocation, String> refusals =
        Map.of(
            node.runBatch(container("t", "true", "privileged = true")),
            "privileged needs \"privileged\"",
            node.runBatch(
                container("t", "true", "cap_add = ['${CAP}']", block("env", "CAP = 'sys_time'"))),
            "cap_add needs \"SYS_TIME\"",
            node.runBatch(
                container(
                    "t", "true", "volumes = ['${AT}:/x']", block("env", "AT = '" + outside + "'"))),
            "volumes needs \"volumes\"",
            node.runBatch(container("t", "true", "volumes = ['../../other:/x']")),
            "is outside the allocation",
            node.runBatch(
                task("link", "ln -s " + outside + " ../alloc/data/link", prestart)
                    + container("t", "true", "volumes = ['../alloc/data/link:/x']")),
            "is outside the allocation",
            node.runBatch(
                task(
                        "link",
                        "cd ../alloc/data; mkdir -p a:/b; ln -s a:/b link; ln -s " + outside + " a",
                        prestart)
                    + container("t", "true", "volumes = ['../alloc/data/link:ro']")),
            "a path with a colon",
            node.runBatch(container("t", "true", "ulimit { nofile = '${NOMAD_TASK_NAME}' }")),
            "ulimit must give nofile as LIMIT or SOFT:HARD",
            node.runBatch(
                block("network", "mode = 'bridge'", "hostname = 'a'")
                    + container("t", "true", "hostname = '${NOMAD_TASK_NAME}'")),
            "cannot have all of [a, t]",
            node.runBatch(container("t", "true", "ports = ['http']")),
            "no network has a port \"http\"");

    refusals.forEach((allocation, why) -> {
      assertThat(messages(allocation.await(FAILED), "t")).contains(why);
      assertThat(containersOf(allocation.id)).isEmpty();
    });
  }

  @Test
  void aLoadedImageRunsOnANetworkAndAVolumeOfTheOperators() {
    node.set("steppe.agent.docker.allow", "volumes");
    String name = "lan-" + UUID.randomUUID();
    String image = "local/" + name + ":1";
    Path archive = TestServices.newFolder().resolve("image.tar");
    docker("tag", IMAGE, image);
    docker("save", "-o", archive.toString(), image);
    docker("rmi", image);
    docker("network", "create", "--subnet", "10.77.0.0/24", name);
    String config =
        """
        load = 'image.tar'
        init = true
        network_mode = '%1$s'
        ipv4_address = '10.77.0.9'
        mac_address = '02:42:0a:4d:00:77'
        network_aliases = ['nick']
        mount {
          source = '%1$s'
          target = '/kept'
          volume_options {
            labels { owner = 'ops' }
          }
        }
        """
            .formatted(name);
    String script =
        "cat /proc/1/comm /sys/class/net/eth0/address; nslookup -type=a nick | grep -o 10.77.0.9";
    String copy =
        task("copy", "cp " + archive + " ../t/local/", block("lifecycle", "hook = 'prestart'"));
    var loaded =
        node.runBatch(copy + container("t", script, config, NO_RESTART).replace(IMAGE, image));

    try {
      assertThat(loaded.await(COMPLETE).output("t"))
          .containsExactly("docker-init", "02:42:0a:4d:00:77", "10.77.0.9");
      assertThat(docker("volume", "inspect", "-f", "{{.Labels.owner}}", name)).isEqualTo("ops");
    } finally {
      eventually().until(() -> containersOf(loaded.id).isEmpty());
      docker("network", "rm", name);
      docker("volume", "rm", "--force", name);
      docker("rmi", "--force", image);
    }
  }

  @Test
  void signalsArriveAndAStopUsesTheKillSignal() throws Exception {
    String script =
        "trap 'echo reload' HUP; trap 'echo bye >&2; exit 3' USR1; echo up; while :; do sleep 0.1; done";
    var service =
        node.run(container("t", script, "", "kill_signal = \"SIGUSR1\"", "kill_timeout = \"5m\""));
    service.await(RUNNING).awaitOutput("t", 1);

    service.put("signal", "{'Task':'t','Signal':'SIGHUP'}");
    assertThat(service.awaitOutput("t", 2)).containsExactly("up", "reload");

    assertThat(service.stop().await(COMPLETE).event("t", "Terminated").details())
        .containsEntry("exit_code", "3");
    assertThat(service.lines("alloc/logs/t.stderr.0")).containsExactly("bye");
  }

  @Test
  void aCommandRunsInsideTheContainerWhoseUseIsMeasured() throws Exception {
    var service =
        node.run(container("t", IDLE, "", block("env", "WHERE = 'inside'"))).await(RUNNING);

    var piped = service.exec("session=s&task=t", "cat; echo $WHERE; echo oops >&2; exit 3");
    service.put("input?session=s", "{'stdin': {'data': 'aGkK', 'close': true}}");
    assertThat(ExecDriverTest.transcript(piped))
        .isEqualTo(Map.of("stdout", "hi\ninside\n", "stderr", "oops\n", "exit", "3"));

    var terminal = service.exec("session=t&tty=true&task=t", "read line; stty size; exit 4");
    service.put(
        "input?session=t", "{'tty_size': {'height': 31, 'width': 97}, 'stdin': {'data': 'aGkK'}}");
    Map<String, String> seen = ExecDriverTest.transcript(terminal);
    assertThat(seen.get("stdout")).endsWith("31 97\r\n");
    assertThat(seen).containsEntry("exit", "4");

    String id = inspect(service, "t").path("Id").asString();
    try (var _ = service.exec("session=left&task=t", "sleep 603; :")) {
      eventually().until(() -> docker("top", id).contains("sleep 603"));
    }
    eventually().until(() -> !docker("top", id).contains("sleep 603"));

    JsonNode stats = JsonMapper.shared().readTree(service.stats());
    assertThat(stats.at("/Tasks/t/ResourceUsage/MemoryStats/RSS").asLong()).isPositive();
    service.stop().await(COMPLETE);
  }

  @Test
  void tasksOfEveryDriverShareTheGroupsNetwork() throws IOException {
    node.openToOtherUsers();
    String script = "readlink /proc/self/ns/net";
    String tasks =
        container("a", script, "") + task("b", script) + TestAllocation.execTask("c", script);
    var group = node.runBatch(block("network", "mode = 'none'") + tasks).await(COMPLETE);
    var outside = node.runBatch(task("t", script)).await(COMPLETE);

    assertThat(group.output("a"))
        .hasSize(1)
        .isEqualTo(group.output("b"))
        .isEqualTo(group.output("c"))
        .isNotEqualTo(outside.output("t"));
  }

  @Test
  void outputIsRotatedWholeAndATaskOverItsMemoryIsKilled() {
    String logs = block("logs", "max_files = 2", "max_file_size = 1");
    var chatty =
        node.runBatch(
            container(
                "t", "for n in $(seq 30); do printf '%099999d\\n' $n; done; printf end", "", logs));
    var terminal =
        node.runBatch(
            container("t", "echo one; echo two >&2; test -t 1", "tty = true", NO_RESTART));
    var greedy =
        node.runBatch(
            container(
                "t",
                "exec dd if=/dev/zero of=/dev/null bs=200M count=1",
                "",
                block("resources", "memory = 20"),
                NO_RESTART));

    chatty.await(COMPLETE);
    assertThat(chatty.file("alloc/logs/t.stdout.1")).doesNotExist();
    String kept =
        read(chatty.file("alloc/logs/t.stdout.2")) + read(chatty.file("alloc/logs/t.stdout.3"));
    assertThat(kept).hasSize(10 * 100_000 + "end".length());
    assertThat(kept.lines().map(line -> line.replaceFirst("^0+", "")))
        .containsExactlyElementsOf(
            IntStream.rangeClosed(21, 31).mapToObj(n -> n == 31 ? "end" : "" + n).toList());
    assertThat(terminal.await(COMPLETE).output("t")).containsExactly("one", "two");
    assertThat(greedy.await(FAILED).event("t", "Terminated").details())
        .containsEntry("exit_code", "137");
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void secretsAreInMemoryAndASharedFolderIsMountedBesideAnotherTask() {
    String template = block("template", "data = 'hunter2\\n'", "destination = 'secrets/key'");
    String script =
        "stat -f -c %T /secrets; cat /key; echo shared >/data/file; cat /alloc/data/file";

    var allocation =
        node.runBatch(
            container(
                    "t", script, "volumes = ['../alloc/data:/data', 'secrets/key:/key']", template)
                + container("u", "true", ""));

    assertThat(allocation.await(COMPLETE).output("t"))
        .containsExactly("tmpfs", "hunter2", "shared");
  }
}
