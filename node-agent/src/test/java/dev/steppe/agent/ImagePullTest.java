package dev.steppe.agent;

import static dev.steppe.agent.Containers.NO_RESTART;
import static dev.steppe.agent.Containers.container;
import static dev.steppe.agent.Containers.messages;
import static dev.steppe.agent.TestAllocation.block;
import static dev.steppe.agent.TestNode.eventually;
import static dev.steppe.core.cluster.Report.Status.COMPLETE;
import static dev.steppe.core.cluster.Report.Status.FAILED;
import static dev.steppe.testing.TestEngine.IMAGE;
import static dev.steppe.testing.TestEngine.docker;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("docker")
@EnabledIf("dev.steppe.testing.TestEngine#isThere")
class ImagePullTest {
  private static final String PASSWORD = "open-sesame";
  private static final String PASSWORD_HASH =
      "$2y$05$abcdefghijklmnopqrstuutXu9KzOt.1yBoZUeFWoT/914/JfszCO";

  /** An image of its own, which no container that another test has left can keep in use. */
  private static final String ORIGINAL = "steppe-test-pulled:1";

  private static Process registry;
  private static Path login;
  private static String image;

  @RegisterExtension final TestNode node = new TestNode();

  @BeforeAll
  static void pushToAPrivateRegistry() throws IOException {
    Path folder = TestServices.newFolder();
    int port = TestServices.freePort();
    Files.writeString(folder.resolve("users"), "ci:" + PASSWORD_HASH + "\n");
    Files.writeString(
        folder.resolve("registry.yml"),
        """
        version: 0.1
        storage: {filesystem: {rootdirectory: data}}
        http: {addr: "127.0.0.1:%d"}
        auth: {htpasswd: {realm: test, path: users}}
        """
            .formatted(port));
    registry =
        new ProcessBuilder("docker-registry", "serve", "registry.yml")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    login = folder;
    Files.writeString(
        login.resolve("config.json"),
        "{\"auths\":{\"127.0.0.1:%d\":{\"auth\":\"%s\"}}}"
            .formatted(
                port, Base64.getEncoder().encodeToString(("ci:" + PASSWORD).getBytes(UTF_8))));
    image = "127.0.0.1:" + port + "/team/app:1";
    String source = docker("create", IMAGE, "true");
    docker("commit", source, ORIGINAL);
    docker("rm", source);
    docker("tag", ORIGINAL, image);
    eventually()
        .ignoreExceptions()
        .until(() -> docker("--config", login.toString(), "push", image).contains("digest"));
  }

  @AfterAll
  static void stopTheRegistry() {
    registry.destroyForcibly();
    docker("rmi", "--force", image);
  }

  @Test
  void aPrivateImageNeedsTheRightPassword() {
    docker("rmi", "--force", image);
    assertThat(messages(pull(image, "").await(FAILED), "t")).contains("Failed to pull " + image);
    assertThat(messages(pull(image, auth("guess")).await(FAILED), "t"))
        .contains("Failed to pull")
        .doesNotContain("guess");

    assertThat(pull(image, auth(PASSWORD)).await(COMPLETE).output("t")).containsExactly("ran");

    assertThat(messages(pull(image, "").await(COMPLETE), "t")).doesNotContain("Downloading");
    assertThat(messages(pull(image, "force_pull = true").await(FAILED), "t"))
        .contains("Downloading image");
  }

  @Test
  void anImageThatTheNodePulledIsRemovedOnceUnusedAndNoOtherIs() throws Exception {
    docker("tag", ORIGINAL, image);
    pull(image, "force_pull = true\n" + auth(PASSWORD)).await(COMPLETE);
    assertThat(isHeldAfterASweep(Duration.ZERO)).as("the operator's image").isTrue();

    docker("rmi", "--force", image);
    pull(image, auth(PASSWORD)).await(COMPLETE);
    String user = docker("create", image, "true");
    assertThat(isHeldAfterASweep(Duration.ZERO)).as("an image in use").isTrue();
    docker("rm", user);
    assertThat(isHeldAfterASweep(Duration.ofHours(1))).as("before the delay").isTrue();
    eventually().until(() -> !isHeldAfterASweep(Duration.ZERO));
    assertThat(docker("images", "-q", ORIGINAL)).as("its other name").isNotEmpty();
  }

  private boolean isHeldAfterASweep(Duration delay) throws Exception {
    Containers.sweep(UUID.randomUUID(), node.dataFolder.resolve("state"), delay, _ -> true);
    return !docker("images", "-q", image).isEmpty();
  }

  @Test
  void theNodesOwnLoginServesJobsThatHaveNone() {
    node.set("steppe.agent.docker.auth-config", login.toString());

    assertThat(messages(pull(image, "force_pull = true").await(COMPLETE), "t"))
        .contains("Downloading image");
  }

  @Test
  void aCredentialHelperIsAskedForEachPullAndNeverQuoted() throws IOException {
    Path folder = TestServices.newFolder();
    String server = image.replaceFirst("/.*", "");
    Files.writeString(
        folder.resolve("config.json"),
        "{\"credsStore\": \"absent\", \"credHelpers\": {\"%s\": \"test\"}}".formatted(server));
    Path helper = folder.resolve("docker-credential-test");
    Files.writeString(
            helper,
            "#!/bin/sh\ntest \"$1 $(cat)\" = 'get %s' && . \"$0.answer\"\n".formatted(server))
        .toFile()
        .setExecutable(true);
    Path answer = folder.resolve("docker-credential-test.answer");
    String given = "echo '{\"Username\": \"ci\", \"Secret\": \"%s\"}'".formatted(PASSWORD);
    node.set("steppe.agent.docker.auth-config", folder.toString());
    node.startAgentProcess(Map.of("PATH", folder + ":" + System.getenv("PATH")));

    Files.writeString(answer, given);
    pull(image, "force_pull = true").await(COMPLETE);
    Files.writeString(answer, given + "; exit 3");
    assertThat(messages(pull(image, "force_pull = true").await(FAILED), "t"))
        .contains("docker-credential-test gave no login", "it exited with 3")
        .doesNotContain(PASSWORD);
    Files.writeString(answer, "echo credentials not found in native keychain; exit 1");
    assertThat(messages(pull(image, "force_pull = true").await(FAILED), "t"))
        .contains("Failed to pull");
    assertThat(messages(pull("127.0.0.1:1/other", "").await(FAILED), "t"))
        .contains("docker-credential-absent", "not on the agent's PATH");
  }

  @Test
  void podmanPullsWithTheJobsPasswordAndOverHttpOnlyIfTheJobSaysSo() {
    String plain = auth(PASSWORD).replace("}", "tls_verify = false\n}");

    assertThat(messages(pullWithPodman(auth(PASSWORD)).await(FAILED), "t"))
        .contains("Failed to pull", "HTTPS");
    assertThat(messages(pullWithPodman(plain.replace(PASSWORD, "guess")).await(FAILED), "t"))
        .contains("Failed to pull")
        .doesNotContain("guess");
    assertThat(pullWithPodman(plain).await(COMPLETE).output("t")).containsExactly("ran");
  }

  private TestAllocation pullWithPodman(String config) {
    return node.runBatch(
        PodmanTest.podman("t", "echo ran", config, NO_RESTART).replace(IMAGE, image));
  }

  @Test
  void unreadableCredentialsFailAPullUnlessTheJobSaysToTryWithout() {
    node.set("steppe.agent.docker.auth-config", login.resolve("missing").toString());

    assertThat(messages(pull(image, "force_pull = true").await(FAILED), "t"))
        .contains("Cannot read the node's registry credentials");
    assertThat(messages(pull(image, "force_pull = true\nauth_soft_fail = true").await(FAILED), "t"))
        .contains("Failed to pull");
  }

  @Test
  void aPullThatHangsTimesOutOrIsStopped() throws IOException {
    try (var silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      String slow = "127.0.0.1:" + silent.getLocalPort() + "/slow";
      var stopped = pull(slow + ":1", "");

      assertThat(messages(pull(slow + ":2", "image_pull_timeout = '300ms'").await(FAILED), "t"))
          .contains("took longer than image_pull_timeout (300ms)");
      assertThat(messages(stopped.stop().await(COMPLETE), "t")).doesNotContain("Failed to pull");
    }
  }

  private TestAllocation pull(String name, String config) {
    return node.runBatch(container("t", "echo ran", config, NO_RESTART).replace(IMAGE, name));
  }

  private static String auth(String password) {
    return block("auth", "username = 'ci'", "password = '" + password + "'");
  }
}
