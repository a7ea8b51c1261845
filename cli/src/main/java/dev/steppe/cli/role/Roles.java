package dev.steppe.cli.role;

import dev.steppe.agent.Agent;
import dev.steppe.agent.AgentApplication;
import dev.steppe.api.ServerApplication;
import dev.steppe.dev.process.Ports;
import dev.steppe.dev.process.SetupException;
import dev.steppe.sync.worker.SyncApplication;
import dev.steppe.ui.WebUiConfiguration;
import java.net.URI;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.util.ObjectUtils;

/** Starts each role. */
public final class Roles {
  static final String LOOPBACK = "127.0.0.1";

  private Roles() {}

  public static URI serverAddress(int port) {
    return URI.create("http://" + LOOPBACK + ":" + port);
  }

  /** Fails at once, where the server itself would take seconds to find out. */
  static void requireFreePort(int port) {
    if (!Ports.claim(port)) {
      throw new SetupException(
          "Port %d is not free. Stop what is using it, or pass another -port.".formatted(port));
    }
  }

  public static ConfigurableApplicationContext startServer(
      Map<String, Object> properties, Class<?>... more) {
    // It would load libraries that the server never uses.
    System.setProperty("spring.backgroundpreinitializer.ignore", "true");
    Class<?>[] served = ObjectUtils.addObjectToArray(more, WebUiConfiguration.class);
    return start("server", properties, given -> ServerApplication.start(given, served));
  }

  public static ConfigurableApplicationContext startSync(Map<String, Object> properties) {
    return start("sync worker", properties, SyncApplication::start);
  }

  public static ConfigurableApplicationContext startAgent(Map<String, Object> properties) {
    return start("node agent", properties, AgentApplication::start);
  }

  /** Returns once a server has accepted the node, unless the process is told to stop first. */
  static void awaitRegistered(ConfigurableApplicationContext agent, ProcessLifecycle lifecycle) {
    while (!agent.getBean(Agent.class).awaitRegistered(Duration.ofMillis(200))) {
      lifecycle.checkNotEnding();
    }
  }

  private static ConfigurableApplicationContext start(
      String role,
      Map<String, Object> properties,
      Function<Map<String, Object>, ConfigurableApplicationContext> application) {
    var all = new HashMap<>(properties);
    all.put("spring.main.register-shutdown-hook", false);
    try {
      return application.apply(all);
    } catch (RuntimeException e) {
      throw new SetupException("The %s did not start: %s".formatted(role, reason(e)), e);
    }
  }

  /** The words that name a database's address or a port, if there are any; else the root's. */
  private static String reason(Throwable failure) {
    Throwable telling = NestedExceptionUtils.getMostSpecificCause(failure);
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException || cause instanceof PortInUseException) {
        telling = cause;
      }
    }
    String message = telling.getMessage();
    return message == null ? telling.toString() : message.strip().lines().findFirst().orElse("");
  }
}
