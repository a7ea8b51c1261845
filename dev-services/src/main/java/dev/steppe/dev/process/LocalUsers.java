package dev.steppe.dev.process;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Asks Linux which user is at the other end of a loopback connection. */
public final class LocalUsers {
  public static final String REFUSAL =
      "Permission denied: dev mode serves only the user who started it, and root.";

  private static final List<Path> TABLES =
      List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"));
  private static final long SELF = new UnixSystem().getUid();
  private static final int UID_COLUMN = 7;
  private static final int INODE_COLUMN = 9;

  /** A table that changes while it is read can skip a row. */
  private static final int READINGS = 3;

  private LocalUsers() {}

  public static boolean canBeToldApart() {
    return Files.isReadable(TABLES.getFirst());
  }

  /** Whether this process's user or root made the connection, and still holds it. */
  public static boolean isOwn(InetSocketAddress peer, InetSocketAddress local) {
    for (int reading = 0; reading < READINGS; reading++) {
      for (Path table : TABLES) {
        try (Stream<String> rows = Files.exists(table) ? Files.lines(table) : Stream.empty()) {
          OptionalLong user = userIn(rows.skip(1), peer, local);
          if (user.isPresent()) {
            return user.getAsLong() == SELF || user.getAsLong() == 0;
          }
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }
    return false;
  }

  static OptionalLong userIn(Stream<String> rows, InetSocketAddress peer, InetSocketAddress local) {
    String port = ":%04X ".formatted(peer.getPort());
    return rows.filter(row -> row.contains(port))
        .map(row -> row.strip().split(" +"))
        .filter(row -> address(row[1]).equals(peer) && address(row[2]).equals(local))
        // A socket that its process has closed has no inode, and is listed as root's.
        .filter(row -> !row[INODE_COLUMN].equals("0"))
        .mapToLong(row -> Long.parseLong(row[UID_COLUMN]))
        .findFirst();
  }

  /** The host is written as words of 32 bits, each in the machine's own byte order. */
  private static InetSocketAddress address(String text) {
    String[] parts = text.split(":", 2);
    byte[] words = HexFormat.of().parseHex(parts[0]);
    ByteBuffer host = ByteBuffer.allocate(words.length).order(ByteOrder.nativeOrder());
    host.asIntBuffer().put(ByteBuffer.wrap(words).asIntBuffer());
    try {
      return new InetSocketAddress(
          InetAddress.getByAddress(host.array()), Integer.parseInt(parts[1], 16));
    } catch (UnknownHostException e) {
      throw new UncheckedIOException(e);
    }
  }
}
