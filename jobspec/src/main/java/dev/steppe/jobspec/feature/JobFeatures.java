package dev.steppe.jobspec.feature;

import dev.steppe.jobspec.driver.Drivers;
import dev.steppe.jobspec.job.Artifact;
import dev.steppe.jobspec.job.ArtifactSource;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.read.JobFormat;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Shape;
import dev.steppe.jobspec.text.Wildcards;
import dev.steppe.jobspec.validate.UnsupportedFeatures;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Names what a release can run, from the fields' declarations: {@code resources.secrets} for a
 * field, and {@code network.mode=none} for each value of a field that takes only some. What every
 * agent has is never announced or asked for.
 */
public final class JobFeatures {
  private static final String ROOT = "job";
  private static final String S3 = "artifact.s3";
  private static final String SSH = "artifact.ssh";
  private static final SortedSet<String> SUPPORTED = declared();

  /** Placement asks for each decision, and walking every field took a quarter of one. */
  private static final Map<List<Object>, List<Declaration>> NEWER_FIELDS =
      new ConcurrentHashMap<>();

  private JobFeatures() {}

  /** What this release's agent announces. */
  public static SortedSet<String> announced() {
    SortedSet<String> added = new TreeSet<>(SUPPORTED);
    added.removeAll(FirstRelease.FEATURES);
    return added;
  }

  /**
   * What a node must have announced to be given any group of the job, since it is sent the whole.
   */
  public static SortedSet<String> neededBy(Job job) {
    SortedSet<String> needed = new TreeSet<>();
    collect(ROOT, job, needed);
    return needed;
  }

  /** Those of the features that an agent lacks, given what it has announced. */
  public static List<String> lacking(Set<String> needed, Predicate<String> announced) {
    return needed.stream().filter(feature -> !has(announced, feature)).toList();
  }

  /**
   * The job in its stored form, for an agent that lacks nothing that it needs. The stored form
   * spells defaults out, so the keys that the agent may not know are left out here.
   */
  public static ObjectNode toJson(Job job, Predicate<String> announced) {
    ObjectNode stored = JobFormat.toJson(job);
    prune(ROOT, job, stored.path("job").asObject(), announced);
    return stored;
  }

  private static void prune(
      String name, Record block, ObjectNode json, Predicate<String> announced) {
    for (Declaration field : BlockType.of(block).fields()) {
      if (!json.has(field.name())) {
        continue;
      }
      if (isUnset(field, block) && !has(announced, feature(name, field, field.get(block)))) {
        json.remove(field.name());
      } else if (field.shape().isBlock()) {
        JsonNode written = json.get(field.name());
        List<Record> children = field.blocks(block);
        for (int i = 0; i < children.size(); i++) {
          JsonNode child = written.isArray() ? written.get(i) : written;
          prune(blockName(name, field), children.get(i), child.asObject(), announced);
        }
      }
    }
  }

  private static void collect(String name, Record block, Set<String> needed) {
    for (Declaration field : newerFields(name, BlockType.of(block))) {
      if (isUnset(field, block)) {
        continue;
      }
      String feature = feature(name, field, field.get(block));
      if (SUPPORTED.contains(feature) && !has(_ -> false, feature)) {
        needed.add(feature);
      }
      if (field.shape().isBlock()) {
        field.blocks(block).forEach(child -> collect(blockName(name, field), child, needed));
      }
    }
    if (block instanceof Task task) {
      task.artifacts().forEach(artifact -> getterOf(artifact).ifPresent(needed::add));
      Drivers.of(task)
          .filter(driver -> !newerFields(driver.name(), driver.schema()).isEmpty())
          .ifPresent(driver -> collect(driver.name(), driver.config(task), needed));
    }
  }

  /** These ways to fetch are told by the source's text, and by no field of their own. */
  private static Optional<String> getterOf(Artifact artifact) {
    ArtifactSource source = ArtifactSource.of(artifact, UnaryOperator.identity());
    return source.isS3() ? Optional.of(S3) : source.isSsh() ? Optional.of(SSH) : Optional.empty();
  }

  /** The fields under which something can lie that not every agent has. A task's config may. */
  private static List<Declaration> newerFields(String name, BlockType type) {
    return NEWER_FIELDS.computeIfAbsent(
        List.of(name, type),
        _ ->
            type.fields().stream()
                .filter(field -> {
                  Set<String> below = new HashSet<>();
                  declare(name, field, below);
                  return below.stream()
                      .anyMatch(
                          feature -> !has(_ -> false, feature) || feature.equals("task.config"));
                })
                .toList());
  }

  /** Whether the field reads the same when it is left out. */
  private static boolean isUnset(Declaration field, Record block) {
    Object value = field.get(block);
    if (value instanceof Record child && !field.nullable()) {
      return field.block().fields().stream().allMatch(inner -> isUnset(inner, child));
    }
    return Objects.equals(value, field.defaultValue());
  }

  /** A field that is announced without a value takes any. */
  private static boolean has(Predicate<String> announced, String feature) {
    int value = feature.indexOf('=');
    return FirstRelease.FEATURES.contains(feature)
        || announced.test(feature)
        || (value > 0 && has(announced, feature.substring(0, value)));
  }

  /** Drivers may give different blocks one name, so those of later drivers carry the driver's. */
  static String blockName(String parent, Declaration field) {
    boolean inLaterDriver =
        Drivers.named(parent).isPresent()
            && !FirstRelease.FEATURES.contains("task.driver=" + parent);
    return inLaterDriver ? parent + "." + field.displayName() : field.displayName();
  }

  private static String feature(String block, Declaration field, @Nullable Object value) {
    String name = block + "." + field.displayName();
    List<String> values = values(field);
    if (value instanceof String text && !values.isEmpty()) {
      // Empty text asks only that the key be known, which any value shows.
      return name
          + "="
          + values.stream()
              .filter(pattern -> text.isEmpty() || Wildcards.matches(pattern, text))
              .findFirst()
              .orElse(text);
    }
    return name;
  }

  /** The values that this release can run; empty if it can run any. */
  private static List<String> values(Declaration field) {
    if (field.shape() != Shape.TEXT && field.shape() != Shape.CHOICE) {
      return List.of();
    }
    List<String> supported = UnsupportedFeatures.supportedValues(field);
    return supported.isEmpty() ? field.choices() : supported;
  }

  private static SortedSet<String> declared() {
    SortedSet<String> features = new TreeSet<>(Set.of(S3, SSH));
    declare(ROOT, BlockType.of(Job.class), features);
    for (String driver : Drivers.names()) {
      declare(driver, Drivers.named(driver).orElseThrow().schema(), features);
    }
    return features;
  }

  private static void declare(String name, BlockType type, Set<String> features) {
    type.fields().forEach(field -> declare(name, field, features));
  }

  private static void declare(String name, Declaration field, Set<String> features) {
    if (!field.field().supported()) {
      return;
    }
    if (values(field).isEmpty()) {
      features.add(feature(name, field, null));
    }
    values(field).forEach(value -> features.add(feature(name, field, value)));
    if (field.shape().isBlock()) {
      declare(blockName(name, field), field.block(), features);
    }
  }
}
