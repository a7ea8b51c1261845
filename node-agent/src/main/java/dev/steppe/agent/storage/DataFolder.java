package dev.steppe.agent.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.wire.protocol.Protocol;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.core.JacksonException;

/** An agent's data folder, held against any other agent until it is closed. */
public final class DataFolder implements AutoCloseable {
  private static final String FORMAT = "1";

  /** Tasks of other users must pass through to their own folders, but may not look around. */
  private static final int PASS_THROUGH = 0711;

  /** Closing any descriptor of a file drops the process's lock on it, so none is opened twice. */
  private static final Set<Path> HELD_BY_THIS_PROCESS = ConcurrentHashMap.newKeySet();

  private final Path root;
  private final RandomAccessFile lock;

  private DataFolder(Path root, RandomAccessFile lock) {
    this.root = root;
    this.lock = lock;
  }

  /** Opens the folder, making it if it is new. */
  public static DataFolder open(Path path) throws IOException {
    Path root = Files.createDirectories(path).toRealPath();
    DataFolder folder = lock(root);
    try {
      folder.checkFormat();
      Disk.folder(folder.state(), Disk.PRIVATE);
      Disk.folder(folder.allocations(), PASS_THROUGH);
      return folder;
    } catch (IOException | RuntimeException e) {
      folder.close();
      throw e;
    }
  }

  public Path root() {
    return root;
  }

  /** What only the agent may read. */
  public Path state() {
    return root.resolve("state");
  }

  /** Holds a folder for each allocation. */
  public Path allocations() {
    return root.resolve("alloc");
  }

  /** The node's identity, made on first use. */
  public NodeIdentity identity() throws IOException {
    Path file = state().resolve("node.json");
    if (!Files.exists(file)) {
      Disk.replaceDurably(
          file, Protocol.encode(new NodeIdentity(UUID.randomUUID(), NodeIdentity.newSecret())));
    }
    try {
      return Protocol.decode(Files.readAllBytes(file), NodeIdentity.class);
    } catch (JacksonException e) {
      // Without the cause, which would quote the secret.
      throw new IllegalStateException(
          file + " is damaged. Restore it, or remove it to join as a new node.");
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
    HELD_BY_THIS_PROCESS.remove(root);
  }

  private static DataFolder lock(Path root) throws IOException {
    if (HELD_BY_THIS_PROCESS.add(root)) {
      boolean locked = false;
      try {
        var file = new RandomAccessFile(root.resolve("agent.lock").toFile(), "rw");
        locked = file.getChannel().tryLock() != null;
        if (locked) {
          return new DataFolder(root, file);
        }
        file.close();
      } finally {
        if (!locked) {
          HELD_BY_THIS_PROCESS.remove(root);
        }
      }
    }
    throw new IllegalStateException(
        "Another agent is using %s. Stop it, or give this one its own data folder."
            .formatted(root));
  }

  private void checkFormat() throws IOException {
    Path file = root.resolve("agent.format");
    if (!Files.exists(file)) {
      Disk.replaceDurably(file, (FORMAT + "\n").getBytes(UTF_8));
    }
    String found = Files.readString(file).strip();
    if (!found.equals(FORMAT)) {
      throw new IllegalStateException(
          "%s is in format %s, and this agent reads format %s. Upgrade the agent."
              .formatted(root, found, FORMAT));
    }
  }
}
