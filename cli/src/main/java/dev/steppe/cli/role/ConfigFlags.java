package dev.steppe.cli.role;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that every role has. */
final class ConfigFlags {
  @Option(
      names = "-config",
      paramLabel = "FILE",
      description = "Settings, in .yaml or .properties. Variables and flags win over them.")
  @Nullable Path file;

  @Option(names = "-log-json", description = "Log one JSON object a line.")
  boolean json;

  /** Joins the properties that the role's other flags set with the environment and the file. */
  RoleSettings settings(Map<String, Object> flags) {
    var all = new HashMap<>(flags);
    if (json) {
      all.put(RoleLog.FORMAT, "ecs");
    }
    return new RoleSettings(all, file);
  }

  /** Sets a property if its flag was given. */
  static void put(Map<String, Object> properties, String name, @Nullable Object flag) {
    if (flag != null) {
      properties.put(name, flag.toString());
    }
  }
}
