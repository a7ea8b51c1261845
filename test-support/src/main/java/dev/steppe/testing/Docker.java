package dev.steppe.testing;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Rules Docker out in a millisecond. Testcontainers takes seconds to reach the same answer, and
 * logs errors on the way.
 */
final class Docker {
  private Docker() {}

  static boolean worthAsking() {
    // That engine reaches no registry, and Testcontainers would wait minutes for its own helper.
    if (System.getenv("STEPPE_PRIVATE_ENGINE") != null) {
      return false;
    }
    String home = System.getProperty("user.home");
    String runtime = System.getenv().getOrDefault("XDG_RUNTIME_DIR", "/run");
    boolean engineSeen =
        System.getenv("DOCKER_HOST") != null
            || Stream.of(
                    Path.of("/var/run/docker.sock"),
                    Path.of(runtime, "docker.sock"),
                    Path.of(home, ".docker/run/docker.sock"))
                .anyMatch(Docker::listens);
    return engineSeen
        && Docker.class.getResource("/org/testcontainers/postgresql/PostgreSQLContainer.class")
            != null;
  }

  private static boolean listens(Path socket) {
    try (var _ = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
      return true;
    } catch (IOException absent) {
      return false;
    }
  }
}
