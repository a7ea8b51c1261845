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
  private final EngineKind kind;
  private volatile Map<String, String> attributes = Map.of();

  EngineFingerprint(DockerSettings settings, Engine engine) {
    this.settings = settings;
    this.engine = engine;
    this.kind = engine.kind();
  }

  Map<String, String> attributes() {
    Map<String, String> all = new TreeMap<>(attributes);
    all.putAll(settings.allowed(kind));
    return all;
  }

  NodeProfile.Driver refresh() {
    if (!settings.enabled()) {
      return unhealthy(kind.driver() + " is not enabled on this node");
    }
    if (settings.socket(kind).isEmpty()) {
      return unhealthy("the %s engine must be local, at a unix:// address".formatted(kind.title()));
    }
    try (var _ = engine.connect()) {
      attributes = Timeouts.within(TIMEOUT, this::describe);
      return new NodeProfile.Driver(true, "Healthy");
    } catch (IOException e) {
      return unhealthy(
          "no %s engine answers at %s: %s"
              .formatted(kind.title(), settings.socket(kind).orElseThrow(), e.getMessage()));
    } catch (TimeoutException e) {
      return unhealthy(
          "the %s engine did not answer in %d s".formatted(kind.title(), TIMEOUT.toSeconds()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return unhealthy("the agent is stopping");
    }
  }

  private Map<String, String> describe() throws IOException, InterruptedException {
    JsonNode version = engine.get("/version");
    Map<String, String> found = new TreeMap<>();
    String prefix = "driver." + kind.driver();
    found.put(prefix + ".version", version.path("Version").asString(""));
    found.put(prefix + ".os_type", version.path("Os").asString(""));
    engine
        .find("/networks/bridge")
        .map(bridge -> gateway(bridge.at("/IPAM/Config/0")))
        .filter(address -> !address.isEmpty())
        .ifPresent(address -> found.put(prefix + NodeNetworks.BRIDGE_IP, address));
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
