package dev.steppe.api.testing;

import static org.awaitility.Awaitility.await;

import dev.steppe.api.ServerApplication;
import dev.steppe.api.variable.KeyFile;
import dev.steppe.dev.postgres.Database;
import dev.steppe.testing.TestServices;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.awaitility.core.ConditionFactory;
import org.springframework.context.ConfigurableApplicationContext;

/** A real server on a real PostgreSQL, with the shortcuts that tests of it share. */
public final class TestServer implements AutoCloseable {
  private static final Path KEY_FILE = newKeyFile();

  private static TestServer shared;

  private final Database database;
  private final ConfigurableApplicationContext context;
  private final URI address;

  private TestServer(Database database, Map<String, Object> extra) {
    this.database = database;
    int port = TestServices.freePort();
    Map<String, Object> properties = new HashMap<>(database.springProperties());
    properties.put("server.port", port);
    properties.put("logging.level.root", "WARN");
    properties.put("steppe.nodes.heartbeat-ttl", "1h");
    properties.put(KeyFile.PROPERTY, KEY_FILE.toString());
    properties.put("steppe.acl.enabled", false);
    properties.putAll(extra);
    this.context = ServerApplication.start(properties);
    this.address = URI.create("http://127.0.0.1:" + port);
  }

  private static Path newKeyFile() {
    Path file = Path.of(System.getProperty("java.io.tmpdir"), "steppe-key-" + UUID.randomUUID());
    file.toFile().deleteOnExit();
    return KeyFile.createIfAbsent(file);
  }

  /** One server for the whole JVM. Tests keep apart by their own job IDs and datacenters. */
  public static synchronized TestServer shared() {
    if (shared == null) {
      shared = start(TestServices.newDatabase(), Map.of());
      TestServices.closeAtExit(shared);
    }
    return shared;
  }

  public static TestServer start(Database database, Map<String, Object> properties) {
    return new TestServer(database, properties);
  }

  /** Waits long enough for a loaded machine. */
  public static ConditionFactory eventually() {
    return await()
        .atMost(Duration.ofSeconds(90))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50));
  }

  public <T> T bean(Class<T> type) {
    return context.getBean(type);
  }

  public <T> Map<String, T> beans(Class<T> type) {
    return context.getBeansOfType(type);
  }

  public URI address() {
    return address;
  }

  public Database database() {
    return database;
  }

  @Override
  public void close() {
    context.close();
  }
}
