package dev.steppe.agent.listener;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.steppe.agent.allocation.AllocationControl;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Lists and reads an allocation's files. */
final class FileRoutes {
  private static final int SNIFFED_BYTES = 512;

  private FileRoutes() {}

  static void list(AllocationControl allocation, Exchange exchange) throws IOException {
    var folder = new ConfinedFolder(allocation.folder());
    List<Map<String, Object>> entries = new ArrayList<>();
    for (Path entry : folder.list(folder.resolve(exchange.text("path", "/")))) {
      try {
        entries.add(describe(entry));
      } catch (NoSuchFileException removed) {
        // Since it was listed.
      }
    }
    exchange.answer(entries);
  }

  static void stat(AllocationControl allocation, Exchange exchange) throws IOException {
    var folder = new ConfinedFolder(allocation.folder());
    Path path = folder.resolve(exchange.required("path"));
    Map<String, Object> description = describe(path);
    description.put("ContentType", Files.isRegularFile(path) ? contentType(folder, path) : "");
    exchange.answer(description);
  }

  /** For a replacement on another node. No route of a server passes it to a user. */
  static void disk(AllocationControl allocation, Exchange exchange) throws IOException {
    if (!allocation.report().status().ended()) {
      throw HttpStatusException.invalid("The allocation has not ended");
    }
    if (!allocation.holdsDisk()) {
      throw HttpStatusException.notFound("The allocation has no disk to hand on");
    }
    allocation.writeDisk(exchange.stream("application/x-tar"));
  }

  static void cat(AllocationControl allocation, Exchange exchange) throws IOException {
    read(allocation, exchange, 0, 0);
  }

  static void readAt(AllocationControl allocation, Exchange exchange) throws IOException {
    read(allocation, exchange, exchange.count("offset"), exchange.count("limit"));
  }

  static void stream(AllocationControl allocation, Exchange exchange)
      throws IOException, InterruptedException {
    var folder = new ConfinedFolder(allocation.folder());
    String name = exchange.required("path");
    boolean fromEnd = exchange.choice("origin", "start", "end").equals("end");
    long offset = exchange.count("offset");
    boolean follow = exchange.flag("follow", true);
    Path path = folder.resolve(name);
    try (SeekableByteChannel file = folder.open(path)) {
      file.position(fromEnd ? Math.max(0, file.size() - offset) : Math.min(offset, file.size()));
      FileStreamer streamer = FileStreamer.framed(exchange);
      streamer.send(name, file, file.size());
      while (follow && streamer.idle()) {
        boolean deleted = !Files.exists(path, NOFOLLOW_LINKS);
        if (file.size() < file.position()) {
          streamer.event(name, "file truncated");
          file.position(0);
        }
        streamer.send(name, file, file.size());
        if (deleted) {
          streamer.event(name, "file deleted");
          return;
        }
      }
    }
  }

  /** A limit of 0 means to the end. */
  private static void read(AllocationControl allocation, Exchange exchange, long offset, long limit)
      throws IOException {
    var folder = new ConfinedFolder(allocation.folder());
    String name = exchange.required("path");
    try (SeekableByteChannel file = folder.open(folder.resolve(name))) {
      file.position(Math.min(offset, file.size()));
      FileStreamer.plain(exchange).send(name, file, limit == 0 ? file.size() : offset + limit);
    }
  }

  private static Map<String, Object> describe(Path path) throws IOException {
    var attributes = Files.readAttributes(path, PosixFileAttributes.class, NOFOLLOW_LINKS);
    return new TreeMap<>(
        Map.of(
            "Name", String.valueOf(path.getFileName()),
            "IsDir", attributes.isDirectory(),
            "Size", attributes.size(),
            "FileMode", kind(attributes) + PosixFilePermissions.toString(attributes.permissions()),
            "ModTime", attributes.lastModifiedTime().toInstant().toString()));
  }

  private static String kind(PosixFileAttributes attributes) {
    if (attributes.isDirectory()) {
      return "d";
    }
    if (attributes.isSymbolicLink()) {
      return "L";
    }
    return attributes.isRegularFile() ? "-" : "?";
  }

  private static String contentType(ConfinedFolder folder, Path path) throws IOException {
    try (SeekableByteChannel file = folder.open(path)) {
      ByteBuffer start = ByteBuffer.allocate(SNIFFED_BYTES);
      int length = file.read(start);
      boolean binary = IntStream.range(0, length).anyMatch(i -> start.get(i) == 0);
      return binary ? "application/octet-stream" : Exchange.TEXT;
    }
  }
}
