package dev.steppe.agent;

import dev.steppe.agent.link.ServerList;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How an agent works, under {@code steppe.agent}.
 *
 * @param server the servers, tried in turn
 * @param inheritEnv more of the agent's variables to pass to tasks
 * @param stopTasksOnClose whether tasks stop with the agent, and start again with it
 * @param removeAfter how long an allocation's folder outlasts the servers' knowledge of it
 */
record AgentSettings(
    @DefaultValue("http://127.0.0.1:4646") List<URI> server,
    Path dataDir,
    boolean rawExec,
    @DefaultValue Set<String> inheritEnv,
    boolean stopTasksOnClose,
    @DefaultValue("5m") Duration removeAfter) {

  AgentSettings {
    if (server.isEmpty()
        || !server.stream().allMatch(one -> isHttp(one) || ServerList.isLookup(one))) {
      throw new IllegalArgumentException(
          "A server's address must be like http://127.0.0.1:4646 or consul://steppe, not "
              + server);
    }
  }

  private static boolean isHttp(URI address) {
    return address.getHost() != null && List.of("http", "https").contains("" + address.getScheme());
  }
}
