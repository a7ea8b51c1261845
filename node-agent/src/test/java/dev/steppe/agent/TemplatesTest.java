package dev.steppe.agent;

import static dev.steppe.agent.TestAllocation.block;
import static dev.steppe.agent.TestAllocation.task;
import static dev.steppe.agent.TestNode.eventually;
import static dev.steppe.core.cluster.Report.Status.COMPLETE;
import static dev.steppe.core.cluster.Report.Status.FAILED;
import static dev.steppe.core.cluster.Report.Status.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.consul.ConsulClient;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.jobspec.hcl.HclWriter;
import dev.steppe.testing.ConsulUser;
import dev.steppe.testing.TestCertificate;
import dev.steppe.testing.TestConsul;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Templates on a real node, fed by a real Consul. */
@Tag("slow")
class TemplatesTest {
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final String PRINTS = "cat local/out; echo; exec sleep 600";
  private static final String RELOADS =
      "trap 'cat local/out; echo' HUP; cat local/out; echo; while :; do sleep 0.05; done";

  private TestConsul consul = TestServices.sharedConsul();
  private final String key = "templates/" + UUID.randomUUID();
  private final String readsKey = "{{ key \"%s\" }}".formatted(key);

  @RegisterExtension
  final TestNode node = new TestNode().set("steppe.consul.address", consul.address().toString());

  private static String template(String destination, String data, String... lines) {
    return "template {\ndestination = \"%s\"\nsplay = \"1ms\"\ndata = %s\n%s\n}\n"
        .formatted(
            destination, HclWriter.string(data), String.join("\n", lines).replace('\'', '"'));
  }

  private void put(String value) {
    var request =
        HttpRequest.newBuilder(consul.address().resolve("/v1/kv/" + key))
            .PUT(HttpRequest.BodyPublishers.ofString(value))
            .build();
    eventually()
        .ignoreExceptions()
        .until(() -> HTTP.send(request, HttpResponse.BodyHandlers.ofString()).statusCode() == 200);
  }

  private static String events(TestAllocation allocation) {
    TaskState state = allocation.state("t");
    return state == null ? "" : state.events().toString();
  }

  private static void awaitEvent(TestAllocation allocation, String part) {
    eventually().untilAsserted(() -> assertThat(events(allocation)).contains(part));
  }

  private static void awaitFile(TestAllocation allocation, String path, String line) {
    eventually().untilAsserted(() -> assertThat(allocation.lines(path)).containsExactly(line));
  }

  @Test
  void aTaskWaitsForItsKeyAndIsRestartedWithTheNewEnvironment() throws IOException {
    String env =
        template("${NOMAD_SECRETS_DIR}/env", "WORD=" + readsKey, "env = true", "perms = '600'");
    var waits = node.run(task("t", "echo $WORD; exec sleep 600", env));
    var cancelled = node.run(task("t", "echo ran", env));
    awaitEvent(waits, "Missing: key \"" + key);
    awaitEvent(cancelled, "Missing");
    assertThat(cancelled.stop().await(COMPLETE).output("t")).isEmpty();

    put("first-secret");
    waits.awaitOutput("t", 1);
    put("second-secret");
    eventually()
        .until(
            () -> waits.report().restarts().sources().equals(List.of("key \"%s\"".formatted(key))));
    assertThat(waits.file("t/secrets/env")).as("until its turn").content().contains("first-secret");
    put("first-secret");
    eventually().until(() -> waits.report().restarts().sources().isEmpty());
    put("second-secret");
    eventually().until(() -> !waits.report().restarts().sources().isEmpty());
    long asked = waits.report().restarts().changes();
    node.closeAgent();
    node.startAgent();
    node.awaitHeartbeats();
    assertThat(waits.report().restarts().changes())
        .as("a new agent takes nothing back")
        .isLessThanOrEqualTo(asked + 1);
    waits.grantRestart().awaitOutput("t", 2);
    node.closeAgent();
    node.startAgent();
    node.awaitHeartbeats();

    assertThat(waits.awaitOutput("t", 2)).containsExactly("first-secret", "second-secret");
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(waits.file("t/secrets/env"))))
        .isEqualTo("rw-------");
    assertThat(events(waits)).doesNotContain("-secret");
  }

  @Test
  void moreQueriesThanConsulTakesConnectionsAreAllFollowedAndLeaveRoomForOthers() {
    var operator = new ConsulUser(consul.address());
    String reads =
        "{{ range loop 250 }}{{ keyOrDefault (print \"%s/\" .) \"0\" }}{{ end }}".formatted(key);
    var many =
        node.run(task("t", "exec sleep 600", template("local/out", reads, "change_mode = 'noop'")));
    awaitFile(many, "t/local/out", "0".repeat(250));

    for (int value = 1; value <= 2; value++) {
      for (int i = 0; i < 250; i++) {
        operator.put("/v1/kv/" + key + "/" + i, value);
      }
      awaitFile(many, "t/local/out", String.valueOf(value).repeat(250));
    }

    assertThat(ConsulClient.hasLeader(consul.address())).as("a new connection is taken").isTrue();
    assertThat(events(many)).doesNotContain("Consul");
  }

  @Test
  void templatesReadWithTheirOwnTokenAndNeverWithTheOneThatRegistersServices() throws IOException {
    String root = UUID.randomUUID().toString();
    Path tokenFile = Files.createFile(TestServices.newFolder().resolve("token"));
    try (TestConsul secured =
        TestServices.newSecuredConsul(TestServices.freePort(), TestCertificate.create(), root)) {
      var operator = new ConsulUser(secured.address(), root);
      eventually().ignoreExceptions().until(() -> operator.put("/v1/kv/" + key, 7).asBoolean());
      node.set("steppe.consul.address", secured.address().toString())
          .set("steppe.consul.token", root)
          .set("steppe.consul.template-token-file", tokenFile.toString());

      var keyed = node.run(task("t", PRINTS, template("local/out", readsKey)));
      var listing =
          node.run(task("t", PRINTS, template("local/out", "{{ len (service \"consul\") }}")));

      awaitEvent(keyed, "steppe.consul.template-token-file");
      awaitEvent(listing, "steppe.consul.template-token-file");
      assertThat(keyed.file("t/local/out")).doesNotExist();
      assertThat(listing.file("t/local/out"))
          .as("a hidden list is not an empty one")
          .doesNotExist();

      String rules =
          "key_prefix \"\" { policy = \"read\" } service_prefix \"\" { policy = \"read\" } node_prefix \"\" { policy = \"read\" }";
      operator.put("/v1/acl/policy", Map.of("Name", "templates", "Rules", rules));
      var token =
          operator.put("/v1/acl/token", Map.of("Policies", List.of(Map.of("Name", "templates"))));
      Files.writeString(tokenFile, token.path("SecretID").asString());

      awaitFile(keyed, "t/local/out", "7");
      awaitFile(listing, "t/local/out", "1");
    }
  }

  @Test
  void eachChangeModeDoesWhatItSays() {
    put("1");
    String signal = "change_mode = 'signal'\nchange_signal = 'SIGHUP'";
    String script =
        block(
            "change_script", "command = '/bin/sh'", "args = ['-c', 'cat local/out > local/copy']");
    String failing = block("change_script", "command = '/bin/false'", "fail_on_error = true");
    var signalled =
        node.run(
            task(
                "t",
                RELOADS,
                template("local/out", readsKey, signal, block("wait", "min = '200ms'"))));
    var scripted =
        node.run(
            task("t", PRINTS, template("local/out", readsKey, "change_mode = 'script'", script)));
    var fails =
        node.run(
            task("t", PRINTS, template("local/out", readsKey, "change_mode = 'script'", failing)));
    var quiet =
        node.run(
            task(
                "t",
                PRINTS,
                template("local/out", readsKey, "change_mode = 'noop'"),
                template("local/once", readsKey, "once = true"),
                template("local/same", "{{ key \"%s\" | len }}".formatted(key))));
    List.of(signalled, scripted, fails, quiet).forEach(each -> each.awaitOutput("t", 1));

    put("2");

    assertThat(signalled.awaitOutput("t", 2)).containsExactly("1", "2");
    awaitFile(scripted, "t/local/copy", "2");
    assertThat(events(fails.await(FAILED))).contains("\"/bin/false\" exited with 1");
    awaitFile(quiet, "t/local/out", "2");
    node.awaitHeartbeats();
    assertThat(quiet.lines("t/local/once")).containsExactly("1");
    for (TestAllocation each : List.of(signalled, scripted, quiet)) {
      assertThat(each.eventTypes("t"))
          .containsOnlyOnce("Started")
          .doesNotContain("Restart Signaled");
    }
  }

  @Test
  void outagesAndBadDataRestartNothingAndAMissedChangeIsCaughtUp() throws Exception {
    try (TestConsul own = TestServices.newConsul()) {
      consul = own;
      node.set("steppe.consul.address", own.address().toString());
      put("1");
      String data = "{{ key \"%s\" | parseInt }}".formatted(key);
      String stamp = template("local/stamp", "{{ timestamp }} {{ env \"attr.consul.version\" }}");
      var steady = node.run(task("t", PRINTS, template("local/out", data), stamp));
      var restarted = node.run(task("t", PRINTS, template("local/out", data)));
      List.of(steady, restarted).forEach(each -> each.await(RUNNING).awaitOutput("t", 1));

      own.stop();
      node.closeAgent();
      node.startAgent().awaitRegistered(Duration.ofSeconds(90));
      restarted.put("restart", "{}");
      assertThat(restarted.awaitOutput("t", 2)).containsExactly("1", "1");
      own.restart();
      put("not-a-number");
      awaitEvent(steady, "is kept as it was. It fails at line 1");
      assertThat(steady.output("t")).containsExactly("1");
      assertThat(events(steady)).doesNotContain("not-a-number", "Restart");

      node.closeAgent();
      put("2");
      node.startAgent();
      assertThat(steady.grantRestart().awaitOutput("t", 2)).containsExactly("1", "2");
    }
  }

  @Test
  void aNodeThatIsCutOffRestartsWithoutATurnInTheEnd() {
    node.set("steppe.agent.restart-patience", "1s");
    put("1");
    var alone = node.run(task("t", PRINTS, template("local/out", readsKey))).await(RUNNING);
    alone.awaitOutput("t", 1);

    node.server.force(new ScriptedServer.Answer(503, "The database is not answering"));
    put("2");

    assertThat(alone.awaitOutput("t", 2)).containsExactly("1", "2");
  }

  @Test
  void anOutageOfTheServersRestartsNothing() {
    node.server.setVariable(Map.of("k", "1"));
    String reads = template("local/out", "{{ (nomadVar \"nomad/jobs/j\").k }}");
    var steady = node.run(task("t", PRINTS, reads)).await(RUNNING);
    steady.awaitOutput("t", 1);

    node.server.force(new ScriptedServer.Answer(503, "The database is not answering"));
    node.closeAgent();
    long attempts = node.server.calls("/register");
    Agent agent = node.startAgent();
    eventually().until(() -> node.server.calls("/register") >= attempts + 3);
    long lookups = node.server.calls("/lookup");
    node.server.force(null);
    assertThat(agent.awaitRegistered(Duration.ofSeconds(90))).isTrue();
    eventually().until(() -> node.server.calls("/lookup") >= lookups + 2);
    node.server.setVariable(Map.of("k", "2"));
    steady.grantRestart();

    assertThat(steady.awaitOutput("t", 2)).containsExactly("1", "2");
  }

  @Test
  void aFileGetsItsOwnerButNoSetuidBit() throws IOException {
    boolean root = System.getProperty("user.name").equals("root");
    Object uid = root ? 1234 : Files.getAttribute(node.dataFolder, "unix:uid");
    Object gid = root ? 2345 : Files.getAttribute(node.dataFolder, "unix:gid");
    String owned = template("out", "x", "uid = " + uid, "gid = " + gid, "perms = '4750'");

    Path file = node.runBatch(task("t", "true", owned)).await(COMPLETE).file("t/out");

    assertThat(Files.readAttributes(file, "unix:uid,gid,mode"))
        .isEqualTo(Map.of("uid", uid, "gid", gid, "mode", 0100750));
  }

  @Test
  void aSourceAndAFileAreReadFromTheAllocation() {
    String writes =
        "printf '<< file \"../alloc/word\" >> {{ a }}' > ../alloc/tpl; printf hi > ../alloc/word";
    String source =
        block(
            "template",
            "source = '${NOMAD_ALLOC_DIR}/tpl'",
            "destination = '/local/deep/out'",
            "left_delimiter = '<<'",
            "right_delimiter = '>>'");
    var batch =
        node.runBatch(
            task("first", writes, block("lifecycle", "hook = 'prestart'"))
                + task("t", "cat local/deep/out", source));

    assertThat(batch.await(COMPLETE).output("t")).containsExactly("hi {{ a }}");
  }

  @Test
  void nothingOutsideTheAllocationIsReached() throws IOException {
    Path outside = TestServices.newFolder();
    Files.writeString(outside.resolve("private"), "private");
    String link =
        task(
            "first",
            "ln -s %s ../alloc/link".formatted(outside),
            block("lifecycle", "hook = 'prestart'"));
    Map<String, String> expected =
        Map.of(
            template("../alloc/link/out", "x"), "outside the allocation",
            template("a", "{{ file \"../alloc/link/private\" }}"), "outside the allocation",
            block("template", "source = '%s/private'".formatted(outside), "destination = 'a'"),
                "outside the allocation");

    expected.forEach((template, message) -> {
      var refused = node.runBatch(link + task("t", "echo ran", template)).await(FAILED);
      assertThat(events(refused)).contains(message);
      assertThat(refused.output("t")).isEmpty();
    });
    assertThat(outside.resolve("out")).doesNotExist();
  }

  @Test
  void runOnFirstRenderRunsTheScriptOnceAtTheStartAndThenOnChanges() {
    put("1");
    String script =
        block(
            "change_script",
            "command = '/bin/sh'",
            "args = ['-c', 'echo $(cat local/out) >> local/copy']",
            "run_on_first_render = true");
    var allocation =
        node.run(
            task("t", PRINTS, template("local/out", readsKey, "change_mode = 'script'", script)));
    eventually().until(() -> !allocation.lines("t/local/copy").isEmpty());

    put("2");

    eventually().until(() -> allocation.lines("t/local/copy").contains("2"));
    assertThat(allocation.lines("t/local/copy")).containsExactly("1", "2");
  }
}
