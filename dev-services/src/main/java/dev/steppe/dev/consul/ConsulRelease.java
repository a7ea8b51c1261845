package dev.steppe.dev.consul;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.dev.process.SetupException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Objects;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** One of HashiCorp's builds of Consul, for a platform such as {@code linux_amd64}. */
record ConsulRelease(URI site, String version, String platform) {
  /** Built for Apple silicon too, and still under the Mozilla Public License. */
  private static final String VERSION = "1.16.3";

  private static final int TIMEOUT_MILLIS = 30_000;

  static ConsulRelease forThisMachine() {
    String system = System.getProperty("os.name").startsWith("Mac") ? "darwin" : "linux";
    String processor = System.getProperty("os.arch").equals("aarch64") ? "arm64" : "amd64";
    return new ConsulRelease(
        URI.create("https://releases.hashicorp.com/consul/"), VERSION, system + "_" + processor);
  }

  /** Downloads the release, checks it against its published sum, and only then unpacks it. */
  void installAs(Path program) throws IOException {
    String archiveName = "consul_%s_%s.zip".formatted(version, platform);
    String published = publishedSumOf(archiveName);
    byte[] archive = download(archiveName);
    if (!published.equalsIgnoreCase(sha256(archive))) {
      throw new SetupException(
          archiveName + " does not match its published SHA-256 sum, so it was not installed.");
    }
    try (var zip = new ZipInputStream(new ByteArrayInputStream(archive))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        if (entry.getName().equals("consul")) {
          Files.createDirectories(Objects.requireNonNull(program.getParent()));
          Files.copy(zip, program);
          Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwxr-xr-x"));
          return;
        }
      }
    }
    throw new SetupException(archiveName + " holds no consul program.");
  }

  private String publishedSumOf(String archiveName) {
    return new String(download("consul_%s_SHA256SUMS".formatted(version)), UTF_8)
        .lines()
        .filter(line -> line.endsWith(" " + archiveName))
        .map(line -> line.substring(0, line.indexOf(' ')))
        .findFirst()
        .orElseThrow(() -> new SetupException("No sum is published for " + archiveName + "."));
  }

  private byte[] download(String name) {
    URI address = site.resolve(version + "/" + name);
    try {
      URLConnection connection = address.toURL().openConnection();
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      try (InputStream body = connection.getInputStream()) {
        return body.readAllBytes();
      }
    } catch (IOException e) {
      throw new SetupException(
          "Cannot download %s (%s). Put consul on PATH, or pass -consul-addr."
              .formatted(address, e.getClass().getSimpleName()),
          e);
    }
  }

  private static String sha256(byte[] content) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-256", e);
    }
  }
}
