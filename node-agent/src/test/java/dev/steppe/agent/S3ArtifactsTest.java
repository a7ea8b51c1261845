package dev.steppe.agent;

import static dev.steppe.agent.Containers.NO_RESTART;
import static dev.steppe.agent.Containers.messages;
import static dev.steppe.agent.TestAllocation.block;
import static dev.steppe.agent.TestAllocation.task;
import static dev.steppe.agent.TestNode.eventually;
import static dev.steppe.core.cluster.Report.Status.COMPLETE;
import static dev.steppe.core.cluster.Report.Status.FAILED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Against MinIO, in the private network of the tests tagged {@code docker}. */
@Tag("docker")
@EnabledIf("dev.steppe.testing.TestEngine#isThere")
class S3ArtifactsTest {
  private static final String SECRET = "open+sesame/1";
  private static final String LOGIN =
      "aws_access_key_id = 'tester'\naws_access_key_secret = '" + SECRET + "'";

  private static Process minio;
  private static String server;
  private static String put;

  @RegisterExtension final TestNode node = new TestNode();

  @BeforeAll
  static void fillABucket() throws IOException {
    Path folder = TestServices.newFolder();
    String address = "127.0.0.1:" + TestServices.freePort();
    server = "http://" + address;
    var builder =
        new ProcessBuilder(
                Shell.installed("minio/bin/minio").toString(),
                "server",
                "--address",
                address,
                "data")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile());
    builder.environment().clear();
    builder
        .environment()
        .putAll(
            Map.of(
                "HOME",
                folder.toString(),
                "MINIO_ROOT_USER",
                "tester",
                "MINIO_ROOT_PASSWORD",
                SECRET,
                "MINIO_BROWSER",
                "off",
                "MINIO_UPDATE",
                "off"));
    minio = builder.start();
    put =
        "put() { curl -fsS --noproxy '*' --aws-sigv4 aws:amz:us-east-1:s3 -u \"tester:%s\" -H 'x-amz-content-sha256: UNSIGNED-PAYLOAD' -X PUT --data-binary \"$2\" \"%s/files$1\"; }; "
            .formatted(SECRET, server);
    eventually().untilAsserted(() -> Shell.sh(put + "put '' ''"));
    Shell.sh(
        put
            + """
            cd "$1"; printf packed >inner; tar czf app.tgz inner; put /app.tgz @app.tgz
            put /site/a%20b%2B%C3%A9.txt odd; put /site/deep/c.txt deep; put /site-other/d.txt other
            """,
        folder);
  }

  @AfterAll
  static void stopTheServer() {
    minio.destroyForcibly();
  }

  @Test
  void objectsArchivesAndFoldersComeWithTheJobsCredentials() {
    var allocation =
        fetch(
            artifact("/files/app.tgz", LOGIN),
            artifact(
                "/files/site/deep/c.txt?aws_access_key_id=tester&aws_access_key_secret=" + SECRET,
                ""),
            artifact("/files/site", LOGIN).replace("local/", "local/site"));
    var wrong = fetch(artifact("/files/app.tgz", LOGIN.replace(SECRET, "guess")));
    var anonymous = fetch(artifact("/files/app.tgz", ""));
    var missing = fetch(artifact("/files/sit", LOGIN));
    var altered =
        fetch(artifact("/files/app.tgz", LOGIN + "\nchecksum = 'md5:" + "0".repeat(32) + "'"));

    allocation.await(COMPLETE);
    assertThat(Shell.sh("cd \"$1\"; grep -r . | LC_ALL=C sort", allocation.file("t/local")).lines())
        .containsExactly(
            "c.txt:deep", "inner:packed", "site/a b+é.txt:odd", "site/deep/c.txt:deep");
    assertThat(messages(wrong.await(FAILED), "t"))
        .contains("403 (SignatureDoesNotMatch)")
        .doesNotContain("guess");
    assertThat(messages(anonymous.await(FAILED), "t")).contains("403 (AccessDenied)");
    assertThat(messages(missing.await(FAILED), "t")).contains("no such object or folder");
    assertThat(messages(altered.await(FAILED), "t"))
        .contains("its md5 checksum is")
        .doesNotContain(SECRET);
  }

  @Test
  void theNodesCredentialsGoToItsOwnServerAloneAndItsLimitsHoldForAWholeFolder() {
    node.set("steppe.agent.artifact.s3.endpoint", server)
        .set("steppe.agent.artifact.s3.access-key-id", "tester")
        .set("steppe.agent.artifact.s3.secret-access-key", SECRET)
        .set("steppe.agent.artifact.max-size", "6B");

    var allowed = fetch(artifact("/files/site/deep/c.txt", ""));
    var elsewhere = fetch(artifact("/files/site/deep/c.txt", "").replace("127.0.0.1", "localhost"));
    var large = fetch(artifact("/files/site/", ""));

    assertThat(allowed.await(COMPLETE).lines("t/local/c.txt")).containsExactly("deep");
    assertThat(messages(elsewhere.await(FAILED), "t")).contains("403 (AccessDenied)");
    assertThat(messages(large.await(FAILED), "t"))
        .contains("larger than the node's limit of 6 bytes");
  }

  @Test
  void anOlderVersionCanBeAskedFor() {
    String versioning =
        "<VersioningConfiguration><Status>Enabled</Status></VersioningConfiguration>";
    String first =
        Shell.sh(
            put.replace("/files", "/kept").replace("curl ", "curl -D- ")
                + """
                put '' '' >/dev/null; put '?versioning=' "$1" >/dev/null
                put /f old | sed -n 's/^x-amz-version-id: //Ip'; put /f new >/dev/null
                """,
            versioning);

    var allocation =
        fetch(
            artifact("/kept/f?version=" + first + "&filename=first", LOGIN),
            artifact("/kept/f", LOGIN));

    assertThat(allocation.await(COMPLETE).lines("t/local/first")).containsExactly("old");
    assertThat(allocation.lines("t/local/f")).containsExactly("new");
  }

  private TestAllocation fetch(String... artifacts) {
    return node.runBatch(task("t", "true", String.join("", artifacts), NO_RESTART));
  }

  private static String artifact(String path, String options) {
    return block(
        "artifact",
        "source = 's3::" + server + path + "'",
        "destination = 'local/'",
        block("options", options));
  }
}
