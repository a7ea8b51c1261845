package dev.steppe.core.environment;

import static java.util.stream.Collectors.joining;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import dev.steppe.jobspec.diff.SecretMasking;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.SteppeMeta;
import dev.steppe.jobspec.job.Task;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The variables of a task or a group, and the <code>${...}</code> references that they resolve. It
 * is built in layers: the node's facts, then {@code meta}, then {@code env}. Each layer may refer
 * to those below it, and an {@code env} value also to another.
 */
public final class Environment {
  /** The most that one argument or variable may hold: a little under what Linux allows. */
  public static final int MAX_VALUE_BYTES = 128_000;

  /** What a {@code secret} block's items are known by, before the block's name. */
  public static final String SECRETS = "secret.";

  /** A shorter one would be found all over a message. */
  private static final int SHORTEST_CONCEALED = 4;

  private static final Pattern ESCAPED_REFERENCE = Pattern.compile("$${", Pattern.LITERAL);

  private final @Nullable Node node;
  private final Map<String, String> facts;
  private final Map<String, String> meta = new HashMap<>();
  private final Map<String, String> env;
  private final Map<String, String> overrides = new HashMap<>();
  private final Set<String> secretPrefixes = new HashSet<>();

  // Values are worked out on first use: a server asks for a few of them, for many allocations.
  private final Map<String, String> expandedMeta = new ConcurrentHashMap<>();
  private final Map<String, String> expandedEnv = new ConcurrentHashMap<>();

  private Environment(
      @Nullable Node node,
      Map<String, String> facts,
      Map<String, String> meta,
      Map<String, String> env) {
    this.node = node;
    this.facts = facts;
    this.env = withKeysExpanded(env);
    meta.keySet().removeIf(SteppeMeta::isSetting);
    Map<String, String> named = withKeysExpanded(meta);
    named.forEach((key, value) -> this.meta.put(metaName(key.toUpperCase(Locale.ROOT)), value));
    named.forEach((key, value) -> this.meta.put(metaName(key), value));
  }

  /** What is the same for all of a group's instances, wherever they run. */
  public static Environment ofJob(Job job, String group) {
    return new Environment(null, NomadVariables.ofJob(job, group), groupMeta(job, group), Map.of());
  }

  /** What a group's own services see. */
  public static Environment ofGroup(Job job, Allocation allocation, Node node) {
    return new Environment(
        node,
        NomadVariables.ofGroup(job, allocation, node),
        groupMeta(job, allocation.group()),
        Map.of());
  }

  /** What a task's services see. */
  public static Environment ofTask(Job job, Allocation allocation, Node node, Task task) {
    return ofTask(job, allocation, node, task, Map.of());
  }

  /** What a task sees, given the variables that only its host knows, such as its folders. */
  public static Environment ofTask(
      Job job, Allocation allocation, Node node, Task task, Map<String, String> host) {
    Map<String, String> facts = new HashMap<>(host);
    facts.putAll(NomadVariables.ofGroup(job, allocation, node));
    facts.putAll(NomadVariables.ofTask(allocation, task));
    Map<String, String> meta = groupMeta(job, allocation.group());
    meta.putAll(task.meta());
    var environment = new Environment(node, facts, meta, task.env());
    task.secrets().forEach(secret -> environment.secretPrefixes.add(SECRETS + secret.name() + "."));
    return environment;
  }

  /** With more variables, which override all others and are taken literally. */
  public Environment with(Map<String, String> variables) {
    var extended = new Environment(node, facts, new HashMap<>(), env);
    extended.meta.putAll(meta);
    extended.secretPrefixes.addAll(secretPrefixes);
    extended.overrides.putAll(overrides);
    extended.overrides.putAll(variables);
    return extended;
  }

  /** The text with its references replaced. One that names nothing stays as it is. */
  public String interpolate(String text) {
    return Interpolation.expand(text, this::lookup);
  }

  /** As {@link #interpolate}, for driver settings, where <code>$${</code> is a literal. */
  public String interpolateSetting(String text) {
    return Arrays.stream(ESCAPED_REFERENCE.split(text, -1))
        .map(this::interpolate)
        .collect(joining("${"));
  }

  /** The environment of the task's process. */
  public SortedMap<String, String> variables() {
    SortedMap<String, String> variables = new TreeMap<>(facts);
    meta.keySet().forEach(name -> belowEnv(name).ifPresent(value -> variables.put(name, value)));
    env.forEach((name, value) -> variables.put(name, envValue(name, value)));
    variables.putAll(overrides);
    variables.keySet().removeIf(this::isSecret);
    return variables;
  }

  /**
   * A message that may quote a setting or a variable, with each secret in it put back as its
   * reference.
   */
  public String conceal(String message) {
    String concealed = message;
    for (String name :
        Stream.concat(overrides.keySet().stream(), env.keySet().stream())
            .filter(each -> isSecret(each) || SecretMasking.suggestsSecret(each))
            .sorted()
            .toList()) {
      String value = lookup(name).orElseThrow();
      // A value that is only a reference to nothing is no secret, and may be what the message is
      // about.
      boolean unresolved = !overrides(name) && Interpolation.isReference(value);
      if (value.length() >= SHORTEST_CONCEALED && !unresolved) {
        concealed = concealed.replace(value, "${" + name + "}");
      }
    }
    return concealed;
  }

  /** Whether the name was given {@link #with} a value of its own. */
  public boolean overrides(String name) {
    return overrides.containsKey(name);
  }

  /** A secret can be referred to, but is no variable of the process. */
  private boolean isSecret(String name) {
    return secretPrefixes.stream().anyMatch(name::startsWith);
  }

  /** What a reference to that name stands for: a variable, or a fact about the node. */
  public Optional<String> lookup(String name) {
    if (overrides.containsKey(name)) {
      return Optional.of(overrides.get(name));
    }
    String value = env.get(name);
    return value == null ? belowEnv(name) : Optional.of(envValue(name, value));
  }

  /** A reference to its own name, as in {@code PATH}, means the value that it replaces. */
  private String envValue(String name, String value) {
    return Interpolation.expand(value, other -> other.equals(name) ? belowEnv(name) : peer(other));
  }

  private Optional<String> peer(String name) {
    if (overrides.containsKey(name)) {
      return Optional.of(overrides.get(name));
    }
    String value = env.get(name);
    return value == null
        ? belowEnv(name)
        : Optional.of(
            expandedEnv.computeIfAbsent(name, _ -> Interpolation.expand(value, this::belowEnv)));
  }

  private Optional<String> belowEnv(String name) {
    String safeName = name.startsWith("NOMAD_") ? NomadVariables.safeName(name) : name;
    String value = meta.get(safeName);
    return value == null
        ? fact(safeName)
        : Optional.of(
            expandedMeta.computeIfAbsent(safeName, _ -> Interpolation.expand(value, this::fact)));
  }

  private Optional<String> fact(String name) {
    return Optional.ofNullable(facts.get(name))
        .or(() -> Optional.ofNullable(node).flatMap(host -> NodeVariables.lookup(host, name)));
  }

  private Map<String, String> withKeysExpanded(Map<String, String> written) {
    if (written.keySet().stream().noneMatch(key -> key.contains("${"))) {
      return written;
    }
    Map<String, String> expanded = new TreeMap<>();
    written.forEach((key, value) -> expanded.put(Interpolation.expand(key, this::fact), value));
    return expanded;
  }

  private static String metaName(String key) {
    return "NOMAD_META_" + NomadVariables.safeName(key);
  }

  private static Map<String, String> groupMeta(Job job, String name) {
    Map<String, String> meta = new TreeMap<>(job.meta());
    if (job.parameterized() != null) {
      job.parameterized().metaOptional().forEach(key -> meta.putIfAbsent(key, ""));
    }
    job.group(name).ifPresent(group -> meta.putAll(group.meta()));
    return meta;
  }
}
