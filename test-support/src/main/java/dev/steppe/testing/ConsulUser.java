package dev.steppe.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Someone other than Steppe, who reads Consul and edits it as operators and their tools do. */
public final class ConsulUser {
  private static final JsonMapper JSON = JsonMapper.shared();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final URI address;
  private final String token;

  public ConsulUser(URI address) {
    this(address, "");
  }

  public ConsulUser(URI address, String token) {
    this.address = address;
    this.token = token;
  }

  /** A service's instances as a consumer gets them from the catalog. */
  public List<HealthWatcher.Instance> instances(String service) {
    return HealthWatcher.instances(get("/v1/health/service/" + service));
  }

  /** Starts to record every change to the service's health. */
  public HealthWatcher watch(String service) {
    return new HealthWatcher(this, service);
  }

  /** Replaces an instance's tags through its agent, keeping its other fields. */
  public void setTagsThroughAgent(String serviceId, List<String> tags) {
    ObjectNode service = retagged(serviceId, tags);
    service.set("Name", service.remove("Service"));
    put("/v1/agent/service/register", service);
  }

  /** Replaces an instance's tags in the catalog, of which its agent learns only much later. */
  public void setTagsThroughCatalog(String serviceId, List<String> tags) {
    String node = get("/v1/agent/self").path("Config").path("NodeName").asString();
    Map<String, Object> body = new LinkedHashMap<>();
    body.put("Node", node);
    body.put("Address", "127.0.0.1");
    body.put("SkipNodeUpdate", true);
    body.put("Service", retagged(serviceId, tags));
    put("/v1/catalog/register", body);
  }

  private ObjectNode retagged(String serviceId, List<String> tags) {
    ObjectNode service = (ObjectNode) get("/v1/agent/service/" + serviceId);
    service.remove(List.of("ContentHash", "Datacenter"));
    return service.set("Tags", JSON.valueToTree(tags));
  }

  public JsonNode get(String path) {
    return JSON.readTree(send("GET", path, "").body());
  }

  public JsonNode put(String path, Object body) {
    return JSON.readTree(send("PUT", path, JSON.writeValueAsString(body)).body());
  }

  public void delete(String path) {
    send("DELETE", path, "");
  }

  HttpResponse<String> send(String method, String path, String body) {
    HttpRequest request =
        HttpRequest.newBuilder(address.resolve(path))
            .header("X-Consul-Token", token)
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    try {
      HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
      if (response.statusCode() != 200) {
        throw new IllegalStateException(
            "%s %s: %d %s".formatted(method, path, response.statusCode(), response.body()));
      }
      return response;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted in " + path, e);
    }
  }
}
