package dev.steppe.agent.driver.docker;

import dev.steppe.agent.concurrent.Timeouts;
import dev.steppe.core.cluster.NodeNetworks;
import dev.steppe.core.cluster.NodeProfile;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeoutException;
import tools.jackson.databind.JsonNode;

/** Whether the engine works, and what is known of it. An outage keeps the last attributes. */
final class EngineFingerprint {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final DockerSettings settings;
  private final Engine engine;
  private volatile Map<String, String> attributes = Map.of();

  EngineFingerprint(DockerSettings settings, Engine engine) {
    this.settings = settings;
    this.engine = engine;
  }

  Map<String, String> attributes() {
    Map<String, String> all = new TreeMap<>(attributes);
    all.putAll(settings.allowed());
    return all;
  }

  NodeProfile.Driver refresh() {
    if (!settings.enabled()) {
      return unhealthy("docker is not enabled on this node");
    }
    if (settings.socket().isEmpty()) {
      return unhealthy("the Docker engine must be local, at a unix:// address");
    }
    try (var _ = engine.connect()) {
      attributes = Timeouts.within(TIMEOUT, this::describe);
      return new NodeProfile.Driver(true, "Healthy");
    } catch (IOException e) {
      return unhealthy(
          "no Docker engine answers at %s: %s"
              .formatted(settings.socket().orElseThrow(), e.getMessage()));
    } catch (TimeoutException e) {
      return unhealthy("the Docker engine did not answer in %d s".formatted(TIMEOUT.toSeconds()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return unhealthy("the agent is stopping");
    }
  }

  private Map<String, String> describe() throws IOException, InterruptedException {
    JsonNode version = engine.get("/version");
    Map<String, String> found = new TreeMap<>();
    found.put("driver.docker.version", version.path("Version").asString(""));
    found.put("driver.docker.os_type", version.path("Os").asString(""));
    engine
        .find("/networks/bridge")
        .map(bridge -> gateway(bridge.at("/IPAM/Config/0")))
        .filter(address -> !address.isEmpty())
        .ifPresent(address -> found.put(NodeNetworks.BRIDGE_ADDRESS, address));
    return found;
  }

  /** An engine that has just made its bridge names only the subnet, whose first address it took. */
  private static String gateway(JsonNode range) {
    String subnet = range.path("Subnet").asString("");
    return range
        .path("Gateway")
        .asString(subnet.matches(".*\\.0/\\d+") ? subnet.replaceFirst("0/\\d+$", "1") : "");
  }

  private static NodeProfile.Driver unhealthy(String why) {
    return new NodeProfile.Driver(false, why);
  }
}
