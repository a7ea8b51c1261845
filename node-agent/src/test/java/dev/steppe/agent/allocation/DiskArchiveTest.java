package dev.steppe.agent.allocation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiskArchiveTest {
  @TempDir Path folder;

  private byte[] archiveOf(Path root, String... folders) throws IOException {
    var out = new ByteArrayOutputStream();
    DiskArchive.write(root, Stream.of(folders).map(root::resolve).toList(), out);
    return out.toByteArray();
  }

  @Test
  void filesFoldersAndLinksArriveAsTheyWereButForSetUserId() throws Exception {
    Path old = folder.resolve("old");
    String deep = "t/local/" + "long ".repeat(40);
    byte[] large = new byte[512 * 1024];
    new Random(1).nextBytes(large);
    Path file = Files.write(Files.createDirectories(old.resolve(deep)).resolve("large"), large);
    Files.setAttribute(file, "unix:mode", 04750);
    Files.setLastModifiedTime(file, FileTime.fromMillis(1_000_000));
    Files.setAttribute(old.resolve(deep), "unix:mode", 0710);
    Files.createFile(old.resolve("t/local/end"));
    Files.createSymbolicLink(old.resolve("t/local/link"), Path.of("../secrets/key"));
    Files.writeString(Files.createDirectories(old.resolve("t/secrets")).resolve("key"), "hush");
    Files.createSymbolicLink(
        Files.createDirectories(old.resolve("u")).resolve("local"), old.resolve("t/secrets"));

    Path arrived = folder.resolve("new");
    DiskArchive.read(new ByteArrayInputStream(archiveOf(old, "t/local", "u/local")), arrived);

    Path copy = arrived.resolve(deep).resolve("large");
    assertThat(copy).hasBinaryContent(large);
    assertThat((int) Files.getAttribute(copy, "unix:mode") & 07777).isEqualTo(0750);
    assertThat(Files.getLastModifiedTime(copy).toMillis()).isEqualTo(1_000_000);
    assertThat((int) Files.getAttribute(arrived.resolve(deep), "unix:mode") & 07777)
        .isEqualTo(0710);
    assertThat(arrived.resolve("t/local/end")).isEmptyFile();
    assertThat(Files.readSymbolicLink(arrived.resolve("t/local/link")))
        .hasToString("../secrets/key");
    assertThat(arrived.resolve("t/secrets")).doesNotExist();
    assertThat(arrived.resolve("u")).doesNotExist();
  }

  @Test
  void namesThatAreNoTextKeepTheirBytes() throws Exception {
    Path data = Files.createDirectories(folder.resolve("old/alloc/data"));
    List<String> names = List.of("caf%E9", "caf%E8", "caf%C3%A9", "100%25%20%3F%23%0A");
    for (String name : names) {
      Path file = Files.writeString(Path.of(URI.create(data.toUri() + name)), name);
      Files.createSymbolicLink(
          Path.of(URI.create(data.toUri() + "to-" + name)),
          Path.of("./../data").resolve(file.getFileName()));
    }
    Files.createSymbolicLink(data.resolve("root"), Path.of("/"));

    DiskArchive.read(
        new ByteArrayInputStream(archiveOf(folder.resolve("old"), "alloc/data")),
        folder.resolve("new"));

    Path arrived = folder.resolve("new/alloc/data");
    for (String name : names) {
      Path link = Path.of(URI.create(arrived.toUri() + "to-" + name));
      assertThat(Files.readString(link)).isEqualTo(name);
      assertThat(Files.readSymbolicLink(link).toString()).startsWith("./../data/");
    }
    assertThat(Files.readSymbolicLink(arrived.resolve("root")).toString()).isEqualTo("/");
  }

  @Test
  void aTransferThatIsCutAnywhereBeforeItsLastEntryFails() throws IOException {
    Files.write(
        Files.createDirectories(folder.resolve("old/alloc/data")).resolve("file"), new byte[700]);
    byte[] whole = archiveOf(folder.resolve("old"), "alloc/data");
    int last = new String(whole, StandardCharsets.ISO_8859_1).lastIndexOf("end\0");
    assertThat(last).isGreaterThan(2048);
    for (int length = 0; length <= last; length += 256) {
      var cut = new ByteArrayInputStream(whole, 0, length);
      Path to = folder.resolve("new" + length);
      assertThatThrownBy(() -> DiskArchive.read(cut, to)).isInstanceOf(IOException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"../escaped", "link/escaped", "link"})
  void nothingIsWrittenOutsideOrThroughALink(String name) throws IOException {
    var out = new ByteArrayOutputStream();
    try (var tar = new TarArchiveOutputStream(out)) {
      var link = new TarArchiveEntry("link", TarConstants.LF_SYMLINK);
      link.setLinkName(name.equals("link") ? "../escaped" : "..");
      for (TarArchiveEntry entry :
          List.of(link, new TarArchiveEntry(name), new TarArchiveEntry("end"))) {
        tar.putArchiveEntry(entry);
        tar.closeArchiveEntry();
      }
    }
    assertThatThrownBy(() ->
            DiskArchive.read(new ByteArrayInputStream(out.toByteArray()), folder.resolve("new")))
        .isInstanceOf(IOException.class);
    assertThat(folder.resolve("escaped")).doesNotExist();
  }
}
