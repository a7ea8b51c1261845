package dev.steppe.agent.driver.docker;

import dev.steppe.core.environment.Environment;
import dev.steppe.jobspec.driver.DockerConfig;
import dev.steppe.jobspec.driver.DockerSpec;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Task;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads a Docker task's config with its references filled in, at any depth. */
final class ConfigInterpolation {
  private ConfigInterpolation() {}

  static DockerConfig of(Task task, Environment environment) {
    DockerConfig config =
        DockerSpec.INSTANCE.config(
            Copy.with(task, Task::config, entries(task.config(), environment)));
    // A node's meta may name an image by way of another reference, as Envoy's does.
    return Copy.with(config, DockerConfig::image, environment.interpolate(config.image()));
  }

  private static Map<String, Object> entries(Map<?, ?> written, Environment environment) {
    Map<String, Object> filled = new LinkedHashMap<>();
    written.forEach((key, value) ->
        filled.put(environment.interpolateSetting(key.toString()), value(value, environment)));
    return filled;
  }

  private static Object value(Object written, Environment environment) {
    return switch (written) {
      case String text -> environment.interpolateSetting(text);
      case List<?> items -> items.stream().map(item -> value(item, environment)).toList();
      case Map<?, ?> nested -> entries(nested, environment);
      default -> written;
    };
  }
}
