package dev.steppe.jobspec.driver;

import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Declaration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Gives a type to the {@code config} of the drivers that Steppe knows. */
public final class Drivers {
  private static final Map<String, Class<? extends Record>> CONFIGS =
      Map.of(
          "raw_exec", RawExecConfig.class, "exec", ExecConfig.class, "docker", DockerConfig.class);

  /**
   * Something wrong in a config.
   *
   * @param key the top-level key under which it is, or empty for the config as a whole
   */
  public record Fault(String key, String summary, String detail) {}

  private Drivers() {}

  /** The names of the drivers whose config has a type, sorted. */
  public static List<String> known() {
    return CONFIGS.keySet().stream().sorted().toList();
  }

  /** The type of a driver's config, if it is known. */
  public static Optional<BlockType> configType(String driver) {
    return Optional.ofNullable(CONFIGS.get(driver)).map(BlockType::of);
  }

  /** The config of a valid {@code raw_exec} task. */
  public static RawExecConfig rawExec(Task task) {
    return configOf(task, RawExecConfig.class);
  }

  /** The config of a valid {@code exec} task. */
  public static ExecConfig exec(Task task) {
    return configOf(task, ExecConfig.class);
  }

  /** The config of a valid task, if its driver is {@code docker}. */
  public static Optional<DockerConfig> docker(Task task) {
    return task.driver().equals("docker")
        ? typed(task.driver(), task.config(), "config", _ -> {}).map(DockerConfig.class::cast)
        : Optional.empty();
  }

  /** The config as its driver's record, if that is known, without the keys that are at fault. */
  public static Optional<Record> typed(
      String driver, Map<String, Object> config, String path, Consumer<Fault> faults) {
    return configType(driver)
        .map(type -> new ConfigDecoder(faults).decode(type, config, path).toRecord());
  }

  /**
   * The config in one spelling: values of their declared types, sets sorted, defaults left out. A
   * config that has faults, or is of an unknown driver, is returned as it is.
   */
  public static Map<String, Object> normalized(String driver, Map<String, Object> config) {
    var faults = new ArrayList<Fault>();
    return typed(driver, config, "config", faults::add)
        .filter(_ -> faults.isEmpty())
        .map(Drivers::withoutDefaults)
        .orElse(config);
  }

  private static <T extends Record> T configOf(Task task, Class<T> type) {
    return type.cast(
        new ConfigDecoder(_ -> {}).decode(BlockType.of(type), task.config(), "config").toRecord());
  }

  private static Map<String, Object> withoutDefaults(Record block) {
    var entries = new TreeMap<String, Object>();
    for (Declaration field : BlockType.of(block).fields()) {
      Object value = field.meaning(block);
      if (value == null || value.equals(field.defaultValue())) {
        continue;
      }
      if (field.shape().isBlock()) {
        value = field.blocks(block).stream().map(Drivers::withoutDefaults).toList();
      }
      if (value instanceof List<?> items && !field.ordered()) {
        value = items.stream().distinct().sorted(Comparator.comparing(Drivers::sortKey)).toList();
      }
      entries.put(field.hcl(), value);
    }
    return entries;
  }

  private static String sortKey(Object item) {
    return switch (item) {
      case Map<?, ?> entries ->
          entries.entrySet().stream()
              .map(e -> e.getKey() + "=" + sortKey(e.getValue()))
              .sorted()
              .toList()
              .toString();
      case List<?> items -> items.stream().map(Drivers::sortKey).toList().toString();
      default -> item.toString();
    };
  }
}
