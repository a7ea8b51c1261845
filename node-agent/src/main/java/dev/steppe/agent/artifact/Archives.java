package dev.steppe.agent.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.tukaani.xz.XZInputStream;

/** Unpacks a download. */
final class Archives {
  /** A file that comes with no mode may be the task's program. */
  static final int LONE_FILE = 0755;

  private static final int PLAIN_FILE = 0644;
  private static final int MAX_LINK_BYTES = 4096;
  private static final int MAX_XZ_MEMORY_KB = 128 * 1024;

  private Archives() {}

  /** With an empty format, or one that only compresses, the result is one file of that name. */
  static void unpack(Path download, String format, String name, Destination destination)
      throws IOException {
    if (format.equals("zip")) {
      unzip(download, destination);
      return;
    }
    try (InputStream file = new BufferedInputStream(Files.newInputStream(download));
        InputStream content = decompressed(file, format)) {
      if (format.startsWith("t")) {
        untar(new TarArchiveInputStream(content, UTF_8.name()), destination);
      } else {
        destination.file(name, LONE_FILE, content);
      }
    }
  }

  private static InputStream decompressed(InputStream file, String format) throws IOException {
    if (format.endsWith("gz")) {
      return new GZIPInputStream(file);
    }
    if (format.endsWith("bz2")) {
      return new BZip2CompressorInputStream(file, true);
    }
    return format.endsWith("xz") ? new XZInputStream(file, MAX_XZ_MEMORY_KB) : file;
  }

  private static void untar(TarArchiveInputStream tar, Destination destination) throws IOException {
    for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
      if (entry.isDirectory()) {
        destination.folder(entry.getName());
      } else if (entry.isSymbolicLink()) {
        destination.link(entry.getName(), entry.getLinkName());
      } else if (entry.isLink()) {
        destination.copy(entry.getName(), entry.getMode(), entry.getLinkName());
      } else if (entry.isFIFO() || entry.isBlockDevice() || entry.isCharacterDevice()) {
        throw Destination.invalid(entry.getName(), "is a device or a pipe");
      } else {
        destination.file(entry.getName(), entry.getMode(), tar);
      }
    }
  }

  private static void unzip(Path download, Destination destination) throws IOException {
    try (ZipFile zip = ZipFile.builder().setPath(download).get()) {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        try (InputStream content = zip.getInputStream(entry)) {
          if (entry.isDirectory()) {
            destination.folder(entry.getName());
          } else if (entry.isUnixSymlink()) {
            destination.link(
                entry.getName(), new String(content.readNBytes(MAX_LINK_BYTES), UTF_8));
          } else {
            destination.file(
                entry.getName(),
                entry.getUnixMode() == 0 ? PLAIN_FILE : entry.getUnixMode(),
                content);
          }
        }
      }
    }
  }
}
