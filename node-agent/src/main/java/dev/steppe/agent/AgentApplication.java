package dev.steppe.agent;

import dev.steppe.agent.host.ConsulSettings;
import dev.steppe.agent.host.NodeProfileSettings;
import dev.steppe.agent.host.TlsSettings;
import dev.steppe.agent.listener.Endpoint;
import dev.steppe.agent.vault.VaultSettings;
import dev.steppe.sync.monitor.Monitor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.MapPropertySource;

/**
 * Starts a node agent. Several may share a JVM with the server, so nothing here is found on the
 * class path or kept in a static field.
 */
public final class AgentApplication {
  private static final String PREFIX = "steppe.agent";

  private AgentApplication() {}

  /**
   * Adopts the node's tasks and returns, without waiting for a server. The caller closes the
   * context, whose one bean is the {@link Agent}.
   *
   * @param properties {@code steppe.agent.*} and {@code steppe.consul.*}, which win over the
   *     environment
   */
  public static ConfigurableApplicationContext start(Map<String, Object> properties) {
    var context = new GenericApplicationContext();
    context.setDisplayName("node-agent");
    context
        .getEnvironment()
        .getPropertySources()
        .addFirst(new MapPropertySource("role", properties));
    // Outside the context, so that a bad setting is reported as it is, not as a bean's failure.
    Agent agent = startAgent(Binder.get(context.getEnvironment()));
    context.registerBean(Agent.class, () -> agent, bean -> bean.setDestroyMethodName("close"));
    context.refresh();
    return context;
  }

  private static Agent startAgent(Binder binder) {
    if (binder.bind(PREFIX + ".data-dir", String.class).orElse("").isBlank()) {
      throw new IllegalArgumentException("An agent needs a data folder: set steppe.agent.data-dir");
    }
    try {
      NodeProfileSettings node = binder.bindOrCreate(PREFIX, NodeProfileSettings.class);
      return Agent.start(
          binder.bindOrCreate(PREFIX, AgentSettings.class),
          node,
          binder.bindOrCreate("steppe.consul", ConsulSettings.class),
          VaultSettings.clusters(binder),
          new Endpoint(
              binder.bindOrCreate(PREFIX + ".listener", Endpoint.Settings.class),
              node.address(),
              binder.bindOrCreate("steppe.tls", TlsSettings.class)),
          Monitor.Settings.from(binder));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while starting the agent", e);
    }
  }
}
