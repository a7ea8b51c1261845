package dev.steppe.agent;

import dev.steppe.agent.artifact.ArtifactSettings;
import dev.steppe.agent.cni.CniSettings;
import dev.steppe.agent.connect.ConnectSettings;
import dev.steppe.agent.driver.docker.DockerSettings;
import dev.steppe.agent.link.ServerList;
import dev.steppe.jobspec.text.SavedText;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How an agent works, under {@code steppe.agent}.
 *
 * @param server the servers, tried in turn
 * @param consulSync whether the node registers its own services, or leaves that to a sync worker
 * @param inheritEnv more of the agent's variables to pass to tasks
 * @param cgroup the control group under which {@code exec} and {@code raw_exec} tasks get theirs
 * @param stopTasksOnClose whether tasks stop with the agent, and start again with it
 * @param removeAfter how long an allocation's folder outlasts the servers' knowledge of it
 * @param keepFinished how long an allocation's folder outlasts its end, at most
 * @param restartPatience how long a changed template waits for a turn while no server answers
 * @param javaHome the Java that runs jars, if not the one on the agent's PATH
 * @param joinTokenFile holds the token that lets a new node in; it may be gone once the node has
 *     joined
 * @param joinToken the token itself, instead of a file
 */
record AgentSettings(
    @DefaultValue("http://127.0.0.1:4646") List<URI> server,
    Path dataDir,
    boolean rawExec,
    @DefaultValue("true") boolean consulSync,
    @DefaultValue Set<String> inheritEnv,
    @DefaultValue("/sys/fs/cgroup/steppe") Path cgroup,
    @DefaultValue ArtifactSettings artifact,
    boolean stopTasksOnClose,
    @DefaultValue("5m") Duration removeAfter,
    @DefaultValue("72h") Duration keepFinished,
    @DefaultValue("10m") Duration restartPatience,
    @DefaultValue DockerSettings docker,
    @DefaultValue DockerSettings podman,
    @DefaultValue CniSettings cni,
    @Nullable Path javaHome,
    @DefaultValue ConnectSettings connect,
    @Nullable Path joinTokenFile,
    @DefaultValue("") String joinToken) {

  AgentSettings {
    if (server.isEmpty()
        || !server.stream().allMatch(one -> isHttp(one) || ServerList.isLookup(one))) {
      throw new IllegalArgumentException(
          "A server's address must be like http://127.0.0.1:4646 or consul://steppe, not "
              + server);
    }
  }

  /** Read at each attempt to register, so that a token put there later is found. */
  String presentedJoinToken() {
    if (joinTokenFile == null) {
      return joinToken;
    }
    try {
      return SavedText.clean(Files.readString(joinTokenFile)).strip();
    } catch (IOException e) {
      LoggerFactory.getLogger(AgentSettings.class)
          .warn(
              "Cannot read the join token, which only a new or moved node needs: {}", e.toString());
      return joinToken;
    }
  }

  @Override
  public String toString() {
    return "AgentSettings[" + dataDir + "]";
  }

  private static boolean isHttp(URI address) {
    return address.getHost() != null && List.of("http", "https").contains("" + address.getScheme());
  }
}
