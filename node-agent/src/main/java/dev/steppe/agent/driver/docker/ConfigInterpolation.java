package dev.steppe.agent.driver.docker;

import dev.steppe.core.environment.Environment;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Task;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Fills in the references of a container's config, at any depth. */
final class ConfigInterpolation {
  private ConfigInterpolation() {}

  static Task of(Task task, Environment environment) {
    Map<String, Object> config = entries(task.config(), environment);
    // A node's meta may name an image by way of another reference, as Envoy's does.
    config.computeIfPresent(
        "image",
        (_, image) -> image instanceof String name ? environment.interpolate(name) : image);
    return Copy.with(task, Task::config, config);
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
