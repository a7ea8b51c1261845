package dev.steppe.core.cluster;

import dev.steppe.jobspec.feature.JobFeatures;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What an agent announces that it can do, as attributes of its node: the {@link JobFeatures}, and
 * the {@link Ability}s that are no job field.
 */
public final class NodeFeatures {
  private static final String PREFIX = "steppe.feature.";

  /** A part of the node protocol. Its name goes over the wire, so it never changes. */
  public enum Ability {
    /** A job that the agent cannot read fails its own allocations, and holds up no other. */
    JOBS_APART,
    /** It tells a plan whether Consul has a key, and whether Vault would take a login. */
    REHEARSALS,

    /** It asks before a template restarts a task, and carries out restart orders. */
    RESTART_TURNS,
    /** It reports the values of its templates that a task's services refer to. */
    SERVICE_VARIABLES,
    /** It makes and removes dynamic host volumes, and mounts them. */
    DYNAMIC_HOST_VOLUMES,
    /** It gives a server its metrics under Nomad's names. */
    METRICS,
    /** It streams its log to a server. */
    MONITOR,
    /** It keeps the meta that operators apply. */
    DYNAMIC_META;

    private String feature() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private NodeFeatures() {}

  /** The attribute of a node that is set up to use that Vault cluster. It holds the address. */
  public static String vault(String cluster) {
    return "steppe.vault." + cluster;
  }

  /** The attributes with which this release's agent announces itself. */
  public static Map<String, String> announced() {
    return Stream.concat(
            JobFeatures.announced().stream(), Stream.of(Ability.values()).map(Ability::feature))
        .collect(Collectors.toUnmodifiableMap(feature -> PREFIX + feature, _ -> "true"));
  }

  public static boolean has(NodeProfile node, Ability ability) {
    return of(node).test(ability.feature());
  }

  /** Whether the node has announced a feature, by name. */
  public static Predicate<String> of(NodeProfile node) {
    return feature -> node.attributes().containsKey(PREFIX + feature);
  }

  public static Set<String> announcedBy(NodeProfile node) {
    return node.attributes().keySet().stream()
        .filter(name -> name.startsWith(PREFIX))
        .map(name -> name.substring(PREFIX.length()))
        .collect(Collectors.toSet());
  }
}
