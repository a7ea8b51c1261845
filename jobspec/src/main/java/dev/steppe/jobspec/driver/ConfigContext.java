package dev.steppe.jobspec.driver;

import dev.steppe.jobspec.job.TaskGroup;
import java.util.List;

/** Where a driver's config is being validated. Each {@code problem} ends a field's sentence. */
public interface ConfigContext {
  TaskGroup group();

  /** The labels of the group's ports, those that its sidecars add included. */
  List<String> groupPorts();

  void error(String component, String problem);

  void warn(String component, String problem);

  default void errorIf(boolean wrong, String component, String problem) {
    if (wrong) {
      error(component, problem);
    }
  }

  default void requireAbsolute(String path, String component) {
    errorIf(
        !path.isEmpty() && !path.startsWith("/") && !path.startsWith("${"),
        component,
        "must be an absolute path");
  }
}
