package dev.steppe.core.job.read;

import dev.steppe.core.job.Affinity;
import dev.steppe.core.job.Artifact;
import dev.steppe.core.job.Constraint;
import dev.steppe.core.job.Limits;
import dev.steppe.core.job.Network;
import dev.steppe.core.job.Places;
import dev.steppe.core.job.Proxy;
import dev.steppe.core.job.Task;
import dev.steppe.core.job.TaskGroup;
import dev.steppe.core.job.schema.BlockType;
import dev.steppe.core.job.schema.Declaration;
import dev.steppe.core.job.schema.Draft;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Folds other spellings into the fields that they stand for. No default is filled in here. */
final class Shorthands {
  private static final List<String> OPERATORS_WITH_VALUE =
      List.of("regexp", "version", "semver", "setContains", "setContainsAll", "setContainsAny");

  private Shorthands() {}

  static void expand(Draft job) {
    giveLoneTasksGroups(job);
    shareWithTasks(job);
    job.walk(Shorthands::expandBlock);
    // These hold no blocks, and are left where they are for the parse route to show.
    Stream.of("reschedule", "migrate")
        .flatMap(name -> job.blocks(name).stream())
        .forEach(Shorthands::dropUnwritten);
  }

  private static void expandBlock(Draft block) {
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

  private static void dropUnwritten(Draft block) {
    for (Declaration field : block.type().accepted()) {
      if (field.options().ignored() || standsForUnwritten(block, field)) {
        block.take(field.name());
      }
    }
  }

  // Nomad's clients send an empty string, and in places a zero, for what was not written.
  private static boolean standsForUnwritten(Draft block, Declaration field) {
    Object value = block.get(field);
    return value != null
        && field.isZero(value)
        && (value instanceof String || field.options().zeroIsUnset())
        // An artifact's empty destination is the task's own folder, and not the default.
        && !(block.type().is(Artifact.class) && field.name().equals("destination"));
  }

  private static void giveLoneTasksGroups(Draft job) {
    var groups = new ArrayList<Draft>();
    for (Draft task : job.blocks("tasks")) {
      var group = new Draft(BlockType.of(TaskGroup.class), task.range(Places.WHOLE_BLOCK));
      group.set("name", task.get("name"));
      group.set("tasks", List.of(task));
      groups.add(group);
    }
    job.take("tasks");
    groups.addAll(job.blocks("groups"));
    job.set("groups", groups);
  }

  private static void shareWithTasks(Draft job) {
    int copies = 0;
    for (Draft group : job.blocks("groups")) {
      group.setIfAbsent("vault", job.block("vault"));
      List<Draft> shared = concat(group.blocks("secrets"), job.blocks("secrets"));
      for (Draft task : group.blocks("tasks")) {
        task.setIfAbsent("vault", group.block("vault"));
        task.set("secrets", concat(task.blocks("secrets"), shared));
        copies += shared.size();
        if (copies > Limits.BLOCKS) {
          throw Decoding.tooLarge(
              "Its tasks may share at most " + Limits.BLOCKS + " secret blocks in all.",
              task.range(Places.WHOLE_BLOCK));
        }
      }
      group.take("vault");
      group.take("secrets");
    }
    job.take("vault");
    job.take("secrets");
  }

  private static void operator(Draft block) {
    for (String name : OPERATORS_WITH_VALUE) {
      if (block.take(name) instanceof String value) {
        block.set("operator", block.type().named(name).hcl());
        block.set("value", value, block.range(name));
      }
    }
  }

  private static void constraintOperator(Draft constraint) {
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

  private static void joinPorts(Draft network) {
    // A number on a dynamic port is one that a scheduler picked.
    network.blocks("dynamicPorts").forEach(port -> port.take("staticPort"));
    network.setIfAbsent(
        "ports", concat(network.blocks("reservedPorts"), network.blocks("dynamicPorts")));
    network.take("reservedPorts");
    network.take("dynamicPorts");
  }

  private static void task(Draft task) {
    task.set("identities", concat(task.blocks("identity"), task.blocks("identities")));
    task.take("identity");
    for (Draft policy : task.blocks("scalingPolicies")) {
      String resource = policy.text("type").toLowerCase(Locale.ROOT);
      if (resource.equals("cpu") || resource.equals("mem")) {
        policy.set("type", "vertical_" + resource);
      }
    }
  }

  private static List<Draft> concat(List<Draft> first, List<Draft> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
