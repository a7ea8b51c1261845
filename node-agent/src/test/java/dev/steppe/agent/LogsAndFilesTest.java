package dev.steppe.agent;

import static dev.steppe.agent.TestAllocation.SERVE;
import static dev.steppe.agent.TestAllocation.block;
import static dev.steppe.agent.TestAllocation.task;
import static dev.steppe.agent.TestNode.eventually;
import static dev.steppe.core.cluster.Report.Status.COMPLETE;
import static dev.steppe.core.cluster.Report.Status.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class LogsAndFilesTest {
  private static final JsonMapper JSON = new JsonMapper();

  @RegisterExtension final TestNode node = new TestNode();

  @Test
  void logsAreReadAsFramesOrPlainFromEitherEnd() throws Exception {
    var batch =
        node.runBatch(task("t", "printf 0123456789; echo oops > /dev/stderr")).await(COMPLETE);

    assertThat(batch.get("logs", "task=t&type=stdout").body())
        .isEqualTo(
            "{\"Data\":\"MDEyMzQ1Njc4OQ==\",\"File\":\"alloc/logs/t.stdout.0\",\"Offset\":10}\n");
    assertThat(batch.get("logs", "task=t&plain=true&offset=7").body()).isEqualTo("789");
    assertThat(batch.get("logs", "task=t&plain=true&origin=end&offset=2").body()).isEqualTo("89");
    assertThat(batch.get("logs", "task=t&plain=true&origin=end&offset=600").body())
        .isEqualTo("0123456789");
    assertThat(batch.get("logs", "task=t&plain=true&type=stderr").body()).isEqualTo("oops\n");
    assertThat(batch.get("logs", "task=x").body()).isEqualTo("unknown task name \"x\"");
    assertThat(batch.get("logs", "task=t&offset=-1").statusCode()).isEqualTo(400);
  }

  @Test
  void rotationLosesNothingEvenWithNoAgentAndAFollowerSeesItAll() throws Exception {
    String script =
        "until test -f go; do sleep 0.05; done; awk 'BEGIN { for (i = 0; i < 500000; i++) print i }'; touch done; exec sleep 600";
    var chatty = node.run(task("t", script, block("logs", "max_file_size = 1"))).await(RUNNING);
    node.closeAgent();
    Files.createFile(chatty.file("t/go"));
    eventually().until(() -> Files.exists(chatty.file("t/done")));
    node.startAgent().awaitRegistered(Duration.ofSeconds(90));

    try (var follower = chatty.follow("logs", "task=t&plain=true&follow=true")) {
      chatty.stop();
      String expected =
          IntStream.range(0, 500000).mapToObj(i -> i + "\n").collect(Collectors.joining());
      assertThat(follower.readAllBytes()).isEqualTo(expected.getBytes(StandardCharsets.UTF_8));
      assertThat(
              chatty
                  .get("logs", "task=t&plain=true&origin=end&offset=2000000")
                  .body()
                  .equals(expected.substring(expected.length() - 2000000)))
          .isTrue();
    }
    assertThat(stdoutFiles(chatty))
        .hasSize(4)
        .allSatisfy(file -> assertThat(Files.size(file)).isLessThanOrEqualTo(1 << 20))
        .allSatisfy(file -> assertThat(Files.readString(file).endsWith("\n")).isTrue());
  }

  @Test
  void onlyTheNewestFilesAreKeptAndTheLimitCanBeLoweredInPlace() throws IOException {
    String script = "until test -f go; do sleep 0.05; done; head -c 5500000 /dev/zero";
    var chatty =
        node.runBatch(task("t", script, block("logs", "max_file_size = 1", "max_files = 9")))
            .await(RUNNING);
    chatty.update(task("t", script, block("logs", "max_file_size = 1", "max_files = 2")));
    node.awaitHeartbeats();

    Files.createFile(chatty.file("t/go"));

    assertThat(stdoutFiles(chatty.await(COMPLETE)))
        .map(file -> file.getFileName().toString())
        .containsExactly("t.stdout.4", "t.stdout.5");
  }

  @Test
  void aFollowerGetsEachWriteAtOnceAndHeartbeatsInBetween() throws Exception {
    var slow =
        node.run(task("t", "until test -f go; do sleep 0.05; done; printf hi; exec sleep 600"))
            .await(RUNNING);

    try (var frames =
        new BufferedReader(
            new InputStreamReader(
                slow.follow("logs", "task=t&follow=true&origin=end"), StandardCharsets.UTF_8))) {
      assertThat(frames.readLine()).isEqualTo("{}");
      Files.createFile(slow.file("t/go"));
      assertThat(frames.lines().filter(frame -> !frame.equals("{}")).findFirst().orElseThrow())
          .contains("\"aGk=\"");
    }
  }

  @Test
  void disabledLogsAreDiscarded() throws Exception {
    var quiet =
        node.runBatch(task("t", "echo hello", block("logs", "disabled = true"))).await(COMPLETE);

    assertThat(stdoutFiles(quiet)).isEmpty();
    assertThat(quiet.get("logs", "task=t").body()).contains("has its logs disabled");
  }

  @Test
  void filesAreListedAndReadButNeverOutsideTheAllocationOrInSecrets() throws Exception {
    Path outside = Files.writeString(node.dataFolder.resolve("outside"), "s3cret");
    String script =
        "printf hello > local/a; ln -s a local/alias; printf s3cret > secrets/key; mkfifo local/pipe;"
            + " ln -s %s local/out; ln -s ../secrets local/back; ".formatted(outside)
            + SERVE;
    var web = node.run(task("t", script)).await(RUNNING);
    web.awaitPid("t");

    JsonNode listing = JSON.readTree(web.get("ls", "path=/t/local").body());
    assertThat(listing.findValuesAsString("Name"))
        .containsExactly("a", "alias", "back", "out", "pipe");
    JsonNode stat = JSON.readTree(web.get("stat", "path=t/local/a").body());
    assertThat(stat.get("Size").asInt()).isEqualTo(5);
    assertThat(stat.get("FileMode").asString()).startsWith("-rw-");
    assertThat(web.get("cat", "path=t/local/alias").body()).isEqualTo("hello");
    assertThat(web.get("readat", "path=t/local/a&offset=1&limit=3").body()).isEqualTo("ell");
    assertThat(web.get("stream", "path=t/local/a&follow=false&origin=end&offset=2").body())
        .contains("\"bG8=\"");
    assertThat(web.get("cat", "path=t/local/none").statusCode()).isEqualTo(404);
    assertThat(web.get("cat", "path=t/local/pipe").statusCode()).isEqualTo(400);
    assertThat(web.get("cat", "path=a%00b").statusCode()).isEqualTo(400);
    assertThat(web.get("ls", "path=t/secrets").statusCode()).isEqualTo(403);
    for (String path :
        List.of(
            "../../outside",
            "t/local/out",
            "t/secrets/key",
            "t/local/back/key",
            "t/local/../secrets/key")) {
      for (String operation : List.of("cat", "stat", "stream", "readat")) {
        assertThat(web.get(operation, "path=" + path).statusCode())
            .as("%s %s", operation, path)
            .isEqualTo(403);
      }
    }
  }

  @Test
  void theListenerAnswersNobodyWithoutItsToken() throws Exception {
    var web = node.run(task("t", SERVE)).await(RUNNING);
    URI logs =
        URI.create(
            node.server.registration().listenerUrl() + "/v1/client/fs/logs/" + web.id + "?task=t");

    try (var http = HttpClient.newHttpClient()) {
      var answer =
          http.send(HttpRequest.newBuilder(logs).build(), HttpResponse.BodyHandlers.ofString());
      assertThat(answer.statusCode()).isEqualTo(403);
    }
  }

  private static List<Path> stdoutFiles(TestAllocation allocation) throws IOException {
    try (Stream<Path> files = Files.list(allocation.file("alloc/logs"))) {
      return files.filter(file -> file.toString().contains(".stdout.")).sorted().toList();
    }
  }
}
