package dev.steppe.agent.driver.docker;

import dev.steppe.jobspec.driver.DockerPrivilege;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How a node uses an engine, under {@code steppe.agent.docker} or {@code steppe.agent.podman}.
 *
 * @param host the engine, written as {@code DOCKER_HOST} is. It defaults to the engine's own
 *     variable
 * @param allowCaps capabilities that a task may add
 * @param authConfig a folder with a {@code config.json}, as {@code docker login} writes it
 * @param pauseImage holds a group's network instead of the image that the agent makes
 * @param removeImagesAfter how long an image that this node pulled may go unused
 */
public record DockerSettings(
    @DefaultValue("true") boolean enabled,
    @DefaultValue("") String host,
    @DefaultValue Set<DockerPrivilege> allow,
    @DefaultValue List<String> allowCaps,
    @Nullable Path authConfig,
    @DefaultValue("") String pauseImage,
    @DefaultValue("true") boolean removeImages,
    @DefaultValue("3m") Duration removeImagesAfter) {
  private static final String UNIX = "unix://";

  /** The engine's socket. Only a local engine can mount the tasks' folders. */
  Optional<Path> socket(EngineKind kind) {
    String named = host.isEmpty() ? System.getenv().getOrDefault(kind.hostVariable(), "") : host;
    if (!named.isEmpty()) {
      return named.startsWith(UNIX)
          ? Optional.of(Path.of(named.substring(UNIX.length())))
          : Optional.empty();
    }
    return Optional.of(kind.usualSocket());
  }

  /** What the node allows, as the attributes that placement reads. */
  Map<String, String> allowed(EngineKind kind) {
    Map<String, String> attributes = new TreeMap<>();
    allow.forEach(consent -> attributes.put(consent.attribute(kind.driver()), "true"));
    if (!allowCaps.isEmpty()) {
      attributes.put(
          DockerPrivilege.capabilitiesAttribute(kind.driver()),
          String.join(",", allowCaps.stream().map(DockerPrivilege::capability).sorted().toList()));
    }
    return attributes;
  }
}
