package dev.steppe.jobspec.read;

import dev.steppe.jobspec.job.Affinity;
import dev.steppe.jobspec.job.Artifact;
import dev.steppe.jobspec.job.Constraint;
import dev.steppe.jobspec.job.Limits;
import dev.steppe.jobspec.job.Network;
import dev.steppe.jobspec.job.Proxy;
import dev.steppe.jobspec.job.SourcePositions;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.schema.BlockBuilder;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Declaration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Folds other spellings into the fields that they stand for. No default is filled in here. */
final class Shorthands {
  private static final List<String> OPERATORS_WITH_VALUE =
      List.of("regexp", "version", "semver", "setContains", "setContainsAll", "setContainsAny");

  private Shorthands() {}

  static void expand(BlockBuilder job) {
    giveLoneTasksGroups(job);
    shareWithTasks(job);
    job.walk(Shorthands::expandBlock);
    // These hold no blocks, and are left where they are for the parse route to show.
    Stream.of("reschedule", "migrate")
        .flatMap(name -> job.blocks(name).stream())
        .forEach(Shorthands::dropUnwritten);
  }

  private static void expandBlock(BlockBuilder block) {
    dropUnwritten(block);
    BlockType type = block.type();
    if (type.is(Constraint.class)) {
      operator(block);
      constraintOperator(block);
    } else if (type.is(Affinity.class)) {
      operator(block);
    } else if (type.is(Network.class)) {
      joinPorts(block);
    } else if (type.is(Task.class)) {
      task(block);
    } else if (type.is(Proxy.class)) {
      block.setIfAbsent("expose", block.take("exposeConfig"));
    }
  }

  private static void dropUnwritten(BlockBuilder block) {
    for (Declaration field : block.type().accepted()) {
      if (field.field().ignored() || standsForUnwritten(block, field)) {
        block.take(field.name());
      }
    }
  }

  // Nomad's clients send an empty string, and in places a zero, for what was not written.
  private static boolean standsForUnwritten(BlockBuilder block, Declaration field) {
    Object value = block.get(field);
    return value != null
        && field.isZero(value)
        && (value instanceof String || field.field().zeroIsUnset())
        // An artifact's empty destination is the task's own folder, and not the default.
        && !(block.type().is(Artifact.class) && field.name().equals("destination"));
  }

  private static void giveLoneTasksGroups(BlockBuilder job) {
    var groups = new ArrayList<BlockBuilder>();
    for (BlockBuilder task : job.blocks("tasks")) {
      var group =
          new BlockBuilder(BlockType.of(TaskGroup.class), task.range(SourcePositions.WHOLE_BLOCK));
      group.set("name", task.get("name"));
      group.set("tasks", List.of(task));
      groups.add(group);
    }
    job.take("tasks");
    groups.addAll(job.blocks("groups"));
    job.set("groups", groups);
  }

  private static void shareWithTasks(BlockBuilder job) {
    int copies = 0;
    for (BlockBuilder group : job.blocks("groups")) {
      group.setIfAbsent("vault", job.block("vault"));
      List<BlockBuilder> shared = concat(group.blocks("secrets"), job.blocks("secrets"));
      for (BlockBuilder task : group.blocks("tasks")) {
        task.setIfAbsent("vault", group.block("vault"));
        task.set("secrets", concat(task.blocks("secrets"), shared));
        copies += shared.size();
        if (copies > Limits.BLOCKS) {
          throw Decoding.tooLarge(
              "Its tasks may share at most " + Limits.BLOCKS + " secret blocks in all.",
              task.range(SourcePositions.WHOLE_BLOCK));
        }
      }
      group.take("vault");
      group.take("secrets");
    }
    job.take("vault");
    job.take("secrets");
  }

  private static void operator(BlockBuilder block) {
    for (String name : OPERATORS_WITH_VALUE) {
      if (block.take(name) instanceof String value) {
        block.set("operator", block.type().named(name).hcl());
        block.set("value", value, block.range(name));
      }
    }
  }

  private static void constraintOperator(BlockBuilder constraint) {
    if (constraint.take("distinctHosts") instanceof Boolean distinct) {
      constraint.set("operator", Constraint.DISTINCT_HOSTS);
      constraint.set("value", distinct.toString());
    }
    if (constraint.take("distinctProperty") instanceof String attribute) {
      constraint.set("operator", Constraint.DISTINCT_PROPERTY);
      constraint.set("attribute", attribute, constraint.range("distinctProperty"));
    }
    if (constraint.take("isSet") instanceof Boolean set) {
      constraint.set("operator", set ? "is_set" : "is_not_set");
    }
    if (constraint.take("isNotSet") instanceof Boolean notSet) {
      constraint.set("operator", notSet ? "is_not_set" : "is_set");
    }
  }

  private static void joinPorts(BlockBuilder network) {
    // A number on a dynamic port is one that a scheduler picked.
    network.blocks("dynamicPorts").forEach(port -> port.take("staticPort"));
    network.setIfAbsent(
        "ports", concat(network.blocks("reservedPorts"), network.blocks("dynamicPorts")));
    network.take("reservedPorts");
    network.take("dynamicPorts");
  }

  private static void task(BlockBuilder task) {
    task.set("identities", concat(task.blocks("identity"), task.blocks("identities")));
    task.take("identity");
    for (BlockBuilder policy : task.blocks("scalingPolicies")) {
      String resource = policy.text("type").toLowerCase(Locale.ROOT);
      if (resource.equals("cpu") || resource.equals("mem")) {
        policy.set("type", "vertical_" + resource);
      }
    }
  }

  private static List<BlockBuilder> concat(List<BlockBuilder> first, List<BlockBuilder> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
