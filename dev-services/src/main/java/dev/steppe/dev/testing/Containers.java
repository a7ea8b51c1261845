package dev.steppe.dev.testing;

import com.github.dockerjava.api.exception.NotFoundException;
import dev.steppe.dev.postgres.Database;
import java.util.UUID;
import java.util.function.Consumer;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** Everything that touches Testcontainers, which may be absent from the class path. */
final class Containers {
  static final String POSTGRES_IMAGE = "postgres:18";

  private Containers() {}

  /** Whether the engine already holds this image. Tests never wait for a pull. */
  static boolean has(String image) {
    try {
      if (!DockerClientFactory.instance().isDockerAvailable()) {
        return false;
      }
      DockerClientFactory.instance().client().inspectImageCmd(image).exec();
      return true;
    } catch (NotFoundException absent) {
      return false;
    }
  }

  static Database startPostgres(Consumer<AutoCloseable> closeAtExit) {
    var container =
        new PostgreSQLContainer(POSTGRES_IMAGE)
            .withPassword(UUID.randomUUID().toString())
            .withCommand("postgres", "-c", "fsync=off", "-c", "max_connections=300");
    closeAtExit.accept(container);
    container.start();
    return new Database(
        container.getHost(),
        container.getMappedPort(PostgreSQLContainer.POSTGRESQL_PORT),
        container.getDatabaseName(),
        container.getUsername(),
        container.getPassword());
  }
}
