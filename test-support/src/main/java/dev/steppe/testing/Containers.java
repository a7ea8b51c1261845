package dev.steppe.testing;

import com.github.dockerjava.api.exception.NotFoundException;
import dev.steppe.dev.consul.LocalConsulSettings;
import dev.steppe.dev.postgres.Database;
import java.util.UUID;
import java.util.function.Consumer;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** Everything that touches Testcontainers, which may be absent from the class path. */
final class Containers {
  static final String POSTGRES_IMAGE = "postgres:18";
  static final String CONSUL_IMAGE = "consul:1.7.3";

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

  /** Starts Consul on the host's network, and returns what stops it. */
  static Runnable startConsul(LocalConsulSettings settings) {
    GenericContainer<?> container = new GenericContainer<>(CONSUL_IMAGE);
    container
        .withNetworkMode("host")
        .withCreateContainerCmdModifier(create -> create.withEntrypoint("consul"))
        .withCommand("agent", "-data-dir=/tmp/consul", "-hcl=" + settings.hcl())
        .waitingFor(Wait.forLogMessage(".*New leader elected.*", 1))
        .start();
    return container::stop;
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
