package dev.steppe.agent.allocation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.steppe.agent.concurrent.Timeouts;
import dev.steppe.agent.storage.Disk;
import dev.steppe.jobspec.text.Names;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/**
 * A migrating disk as a tar stream: folders, files and links, with their owners, modes and times.
 */
final class DiskArchive {
  /** The last entry, since a tar stream that is cut between two reads as a whole one. */
  private static final String END = "end";

  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(2);
  private static final int CHUNK_BYTES = 256 * 1024;
  private static final int FOLDER_BITS = 03777;

  /** No node may make a set-user-ID program on another. */
  private static final int FILE_BITS = 0777;

  private DiskArchive() {}

  /** Follows no link, and leaves out sockets, pipes and devices. */
  static void write(Path root, List<Path> folders, OutputStream out) throws IOException {
    var tar = new TarArchiveOutputStream(new BufferedOutputStream(out, CHUNK_BYTES), UTF_8.name());
    tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
    tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);

    for (Path folder : folders) {
      if (Files.isDirectory(folder, NOFOLLOW_LINKS)) {
        add(tar, root, Objects.requireNonNull(folder.getParent()));
        try (Stream<Path> tree = Files.walk(folder)) {
          for (Iterator<Path> paths = tree.iterator(); paths.hasNext(); ) {
            add(tar, root, paths.next());
          }
        } catch (UncheckedIOException e) {
          throw e.getCause();
        }
      }
    }
    tar.putArchiveEntry(new TarArchiveEntry(END));
    tar.closeArchiveEntry();
    tar.close();
  }

  private static void add(TarArchiveOutputStream tar, Path root, Path path) throws IOException {
    BasicFileAttributes basic =
        Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
    if (basic.isOther()) {
      return;
    }
    String name = encode(root.relativize(path));
    var entry =
        basic.isSymbolicLink()
            ? new TarArchiveEntry(name, TarConstants.LF_SYMLINK)
            : new TarArchiveEntry(basic.isDirectory() ? name + "/" : name);
    Map<String, Object> unix = Files.readAttributes(path, "unix:mode,uid,gid", NOFOLLOW_LINKS);
    entry.setMode((Integer) Objects.requireNonNull(unix.get("mode")));
    entry.setUserId(Integer.toUnsignedLong((Integer) Objects.requireNonNull(unix.get("uid"))));
    entry.setGroupId(Integer.toUnsignedLong((Integer) Objects.requireNonNull(unix.get("gid"))));
    entry.setLastModifiedTime(basic.lastModifiedTime());
    if (basic.isSymbolicLink()) {
      entry.setLinkName(encode(Files.readSymbolicLink(path)));
    } else if (basic.isRegularFile()) {
      entry.setSize(basic.size());
    }
    tar.putArchiveEntry(entry);
    if (basic.isRegularFile()) {
      try (InputStream content = Files.newInputStream(path, NOFOLLOW_LINKS)) {
        content.transferTo(tar);
      }
    }
    tar.closeArchiveEntry();
  }

  /** Unpacks into a new folder, and only ever writes in folders that it has made itself. */
  static void read(InputStream in, Path root) throws IOException, InterruptedException {
    var tar = new TarArchiveInputStream(in, UTF_8.name());
    Set<Path> made = new HashSet<>(Set.of(Disk.folder(root, Disk.PRIVATE)));
    Map<Path, TarArchiveEntry> folders = new LinkedHashMap<>();
    byte[] chunk = new byte[CHUNK_BYTES];
    for (TarArchiveEntry entry = next(tar); !entry.getName().equals(END); entry = next(tar)) {
      Path path = root.resolve(decode(entry.getName())).normalize();
      if (!made.contains(path.getParent())) {
        throw new IOException("%s lies outside the disk".formatted(Names.quoted(entry.getName())));
      }
      if (entry.isDirectory()) {
        made.add(Files.createDirectory(path));
        folders.put(path, entry);
        continue;
      }
      if (entry.isSymbolicLink()) {
        Files.createSymbolicLink(path, decode(entry.getLinkName()));
      } else {
        copy(tar, path, chunk);
      }
      restore(path, entry);
    }
    // Last, and from the inside out, since one may be read-only.
    for (Path folder : List.copyOf(folders.keySet()).reversed()) {
      restore(folder, Objects.requireNonNull(folders.get(folder)));
    }
  }

  /** A name need not be text in the agent's encoding, and only a URI keeps its bytes. */
  private static String encode(Path path) {
    String escaped = Path.of("/").resolve(path).toUri().getRawPath().replaceFirst("(?<=.)/$", "");
    return path.isAbsolute() ? escaped : escaped.substring(1);
  }

  private static Path decode(String escaped) throws IOException {
    try {
      Path absolute = Path.of(URI.create("file:///" + escaped.replaceFirst("^/", "")));
      return escaped.startsWith("/") ? absolute : absolute.subpath(0, absolute.getNameCount());
    } catch (IllegalArgumentException e) {
      throw new IOException("%s is no path".formatted(Names.quoted(escaped)), e);
    }
  }

  private static TarArchiveEntry next(TarArchiveInputStream tar)
      throws IOException, InterruptedException {
    return patiently(() -> Optional.ofNullable(tar.getNextEntry()))
        .orElseThrow(() -> new EOFException("the transfer broke off"));
  }

  private static void copy(InputStream content, Path path, byte[] chunk)
      throws IOException, InterruptedException {
    try (OutputStream file = Files.newOutputStream(path, StandardOpenOption.CREATE_NEW)) {
      for (int length = chunk.length; length == chunk.length; ) {
        length = patiently(() -> content.readNBytes(chunk, 0, chunk.length));
        file.write(chunk, 0, length);
      }
    }
  }

  private static <T> T patiently(Callable<T> read) throws IOException, InterruptedException {
    try {
      return Timeouts.within(LONGEST_SILENCE, read);
    } catch (TimeoutException e) {
      throw new IOException("the transfer stalled", e);
    }
  }

  private static void restore(Path path, TarArchiveEntry entry) throws IOException {
    if (System.getProperty("user.name").equals("root")) {
      Files.setAttribute(path, "unix:uid", (int) entry.getLongUserId(), NOFOLLOW_LINKS);
      Files.setAttribute(path, "unix:gid", (int) entry.getLongGroupId(), NOFOLLOW_LINKS);
    }
    if (!entry.isSymbolicLink()) {
      Files.setLastModifiedTime(path, entry.getLastModifiedTime());
      Files.setAttribute(
          path, "unix:mode", entry.getMode() & (entry.isDirectory() ? FOLDER_BITS : FILE_BITS));
    }
  }
}
