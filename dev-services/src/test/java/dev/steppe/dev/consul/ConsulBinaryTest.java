package dev.steppe.dev.consul;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import dev.steppe.dev.process.Programs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The release site is a folder served on loopback, and its consul is a script. */
class ConsulBinaryTest {
  @TempDir Path site;
  @TempDir Path onPath;
  @TempDir Path cache;

  private final List<String> progress = new ArrayList<>();
  private HttpServer server;
  private Path archive;

  @BeforeEach
  void publishARelease() throws Exception {
    archive = Files.createDirectory(site.resolve("1.2.3")).resolve("consul_1.2.3_test_os.zip");
    try (var zip = new ZipOutputStream(Files.newOutputStream(archive))) {
      zip.putNextEntry(new ZipEntry("LICENSE.txt"));
      zip.putNextEntry(new ZipEntry("consul"));
      zip.write("#!/bin/sh\necho released\n".getBytes(UTF_8));
    }
    byte[] sum = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(archive));
    Files.writeString(
        archive.resolveSibling("consul_1.2.3_SHA256SUMS"),
        "00  consul_1.2.3_other_os.zip\n%s  %s\n"
            .formatted(HexFormat.of().formatHex(sum), archive.getFileName()));
    server =
        SimpleFileServer.createFileServer(
            new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0),
            site,
            SimpleFileServer.OutputLevel.NONE);
    server.start();
  }

  @AfterEach
  void stopTheSite() {
    server.stop(0);
  }

  @Test
  void theOneOnPathComesFirst() throws Exception {
    Path own = script("consul", "echo own");

    assertThat(locate()).isEqualTo(own);
    assertThat(progress).isEmpty();
  }

  @Test
  void theReleaseIsDownloadedOnce() {
    Path program = locate();

    assertThat(Programs.run(List.of(program.toString()))).isEqualTo("released\n");
    assertThat(locate()).isEqualTo(program);
    assertThat(progress).singleElement().asString().startsWith("Downloading Consul 1.2.3");
  }

  @Test
  void theReleaseIsUsedWhenCondaForgeFails() throws Exception {
    script("conda", "echo no build for this machine; exit 1");

    assertThat(locate()).isExecutable();
    assertThat(progress).hasSize(3).element(1).asString().endsWith("no build for this machine");
  }

  @Test
  void aReleaseThatDoesNotMatchItsSumIsNotInstalled() throws Exception {
    Files.writeString(archive, "altered", StandardOpenOption.APPEND);

    assertThatThrownBy(this::locate).hasMessageContaining("does not match its published SHA-256");
    assertThat(cache.resolve("consul")).doesNotExist();
  }

  @Test
  void aFailedDownloadSaysWhatToDoInstead() throws Exception {
    Files.delete(archive);

    assertThatThrownBy(this::locate).hasMessageEndingWith("on PATH, or pass -consul-addr.");
  }

  private Path locate() {
    var address = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
    var release = new ConsulRelease(address, "1.2.3", "test_os");
    return ConsulBinary.locate(List.of(onPath), cache, release, progress::add);
  }

  private Path script(String name, String body) throws IOException {
    Path script = Files.writeString(onPath.resolve(name), "#!/bin/sh\n" + body + "\n");
    return Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
  }
}
