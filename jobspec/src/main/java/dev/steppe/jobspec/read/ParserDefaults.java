package dev.steppe.jobspec.read;

import dev.steppe.jobspec.job.JobType;
import dev.steppe.jobspec.job.Resources;
import dev.steppe.jobspec.schema.BlockBuilder;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Shape;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The defaults and merging that Nomad's parser applies when asked to canonicalize. What its server
 * assumes on top of them is in {@link ServerDefaults}.
 */
final class ParserDefaults {
  private final BlockBuilder job;
  private final JobType type;

  private ParserDefaults(BlockBuilder job) {
    this.job = job;
    this.type =
        Arrays.stream(JobType.values())
            .filter(known -> known.wireName().equals(job.text("type")))
            .findAny()
            .orElse(JobType.SERVICE);
  }

  static void fill(BlockBuilder job) {
    new ParserDefaults(job).fill();
  }

  private void fill() {
    job.setIfAbsent("id", job.get("name"));
    job.setIfAbsent("name", job.get("id"));
    // Nomad serves a job that has no update block with one that is all zeros.
    BlockBuilder update = job.block("update");
    if (update != null
        && update.has("healthyDeadline")
        && update.type().fields().stream()
            .allMatch(field -> field.isZero(update.get(field.name())))) {
      job.take("update");
    }
    if (!type.runsToCompletion()) {
      job.ensure("update");
    }
    job.blocks("groups").forEach(this::group);
    job.walk(this::block);
  }

  private void group(BlockBuilder group) {
    merge(job.block("update"), group, "update", false);
    merge(job.block("migrate"), group, "migrate", type == JobType.SERVICE);
    merge(job.block("reschedule"), group, "reschedule", !type.runsOnEveryNode());
    for (BlockBuilder scaling : group.blocks("scaling")) {
      group.setIfAbsent("count", scaling.get("min"));
      group.setIfAbsent("count", 1L);
      scaling.setIfAbsent("min", group.get("count"));
      scaling.setIfAbsent("enabled", true);
    }
    String groupName = job.text("name") + "-" + group.text("name");
    group.blocks("services").forEach(service -> service(service, groupName));
    for (BlockBuilder task : group.blocks("tasks")) {
      merge(group.block("restart"), task, "restart", true);
      task.blocks("services")
          .forEach(service -> service(service, groupName + "-" + task.text("name")));
      task.blocks("artifacts").forEach(ParserDefaults::artifact);
      task.blocks("templates").forEach(ParserDefaults::template);
    }
  }

  private static void merge(
      @Nullable BlockBuilder shared, BlockBuilder into, String name, boolean always) {
    if (always || shared != null) {
      into.ensure(name).inherit(shared);
    }
  }

  private static void service(BlockBuilder service, String defaultName) {
    service.setIfAbsent("name", defaultName);

    for (BlockBuilder check : service.blocks("checks")) {
      check.setIfAbsent("onUpdate", service.get("onUpdate"));

      merge(service.block("checkRestart"), check, "checkRestart", false);
      for (BlockBuilder merged : check.blocks("checkRestart")) {
        merged.setIfAbsent("grace", merged.type().named("grace").defaultValue());
      }
    }
  }

  private static void artifact(BlockBuilder artifact) {
    if (artifact.text("mode").equals("file")) {
      String source = artifact.text("source");
      artifact.setIfAbsent("destination", "local/" + source.substring(source.lastIndexOf('/') + 1));
    }
  }

  private static void template(BlockBuilder template) {
    if (template.text("changeMode").equals("signal")) {
      template.setIfAbsent("changeSignal", "SIGHUP");
    }
    template.set("changeSignal", template.text("changeSignal").toUpperCase(Locale.ROOT));
  }

  private void block(BlockBuilder block) {
    if (block.type().is(Resources.class) && block.number("cores") > 0) {
      block.setIfAbsent("cpu", 0L);
    }
    for (Declaration field : block.type().fields()) {
      if (field.shape() == Shape.BLOCK && !field.nullable()) {
        block.ensure(field.name());
      } else if (field.field().implied().isEmpty()) {
        block.setIfAbsent(field.name(), field.defaultValue(type));
      }
    }
  }
}
