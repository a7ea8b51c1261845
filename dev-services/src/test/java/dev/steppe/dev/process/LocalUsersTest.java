package dev.steppe.dev.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalUsersTest {
  private static final InetSocketAddress PEER =
      new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0x9C40);
  private static final InetSocketAddress SERVER =
      new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 4646);

  @ParameterizedTest
  @CsvSource({
    "0100007F:9C40 0100007F:1226, 1001, 77, 1001",
    "0000000000000000FFFF00000100007F:9C40 0000000000000000FFFF00000100007F:1226, 1001, 77, 1001",
    // The server's own end, another address with the same port, and a socket that was closed.
    "0100007F:1226 0100007F:9C40, 1000, 77, -1",
    "0200007F:9C40 0100007F:1226, 1000, 77, -1",
    "0100007F:9C40 0100007F:1226, 0, 0, -1"
  })
  void onlyTheCallersOpenSocketNamesItsUser(String ends, int uid, int inode, long expected) {
    String row =
        "   3: %s 01 00000000:00000000 00:00000000 00000000  %d        0 %d 1 0"
            .formatted(ends, uid, inode);

    assertThat(LocalUsers.userIn(Stream.of(row), PEER, SERVER).orElse(-1)).isEqualTo(expected);
  }
}
