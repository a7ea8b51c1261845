package dev.steppe.jobspec.driver;

import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Declaration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The task drivers that Steppe can run. */
public final class Drivers {
  /** Where several could do a thing, the first does. */
  private static final List<DriverSpec<?>> ALL =
      List.of(
          DockerSpec.INSTANCE,
          PodmanSpec.INSTANCE,
          ExecSpec.INSTANCE,
          JavaSpec.INSTANCE,
          RawExecSpec.INSTANCE);

  private Drivers() {}

  public static List<String> names() {
    return ALL.stream().map(DriverSpec::name).sorted().toList();
  }

  public static Optional<DriverSpec<?>> named(String name) {
    return first(driver -> driver.name().equals(name));
  }

  /** Empty only for a task that admission refuses. */
  public static Optional<DriverSpec<?>> of(Task task) {
    return named(task.driver());
  }

  /** The driver of a Connect sidecar whose {@code sidecar_task} names none. */
  public static DriverSpec<?> forSidecars() {
    return first(driver -> !driver.sidecarConfig().isEmpty()).orElseThrow();
  }

  /** The driver that makes the bridge network of a group whose own drivers cannot. */
  public static DriverSpec<?> forGroupNetworks() {
    return first(DriverSpec::makesGroupNetworks).orElseThrow();
  }

  /**
   * The driver that holds the group's network namespace. Empty if the group has none, or if the
   * agent holds it, as it can for a CNI network.
   */
  public static Optional<DriverSpec<?>> holderOfNetwork(TaskGroup group) {
    if (!group.hasOwnNetwork()) {
      return Optional.empty();
    }
    Predicate<DriverSpec<?>> used =
        driver -> group.tasks().stream().anyMatch(task -> task.driver().equals(driver.name()));
    Optional<DriverSpec<?>> insisting = first(used.and(driver -> !driver.joinsAnyNamespace()));
    return insisting.isPresent() || group.cniNetwork().isPresent()
        ? insisting
        : first(used.and(DriverSpec::makesGroupNetworks)).or(() -> Optional.of(forGroupNetworks()));
  }

  /**
   * The config in one spelling: values of their declared types, sets sorted, defaults left out. A
   * config that has errors, or is of an unknown driver, is returned as it is.
   */
  public static Map<String, Object> normalizedConfig(Task task) {
    var errors = new ArrayList<ConfigError>();
    return of(task)
        .<Record>map(driver -> driver.decode(task.config(), "config", errors::add))
        .filter(_ -> errors.isEmpty())
        .map(Drivers::withoutDefaults)
        .orElse(task.config());
  }

  private static Optional<DriverSpec<?>> first(Predicate<DriverSpec<?>> wanted) {
    return ALL.stream().filter(wanted).findFirst();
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

  /**
   * Whether a command inside the task is as good as one on its node. With no known driver, it may
   * be.
   */
  public static boolean reachesNode(Task task) {
    return of(task).map(driver -> driver.reachesNode(task)).orElse(true);
  }
}
