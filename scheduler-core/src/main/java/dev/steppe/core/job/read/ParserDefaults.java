package dev.steppe.core.job.read;

import dev.steppe.core.job.JobType;
import dev.steppe.core.job.Resources;
import dev.steppe.core.job.schema.Declaration;
import dev.steppe.core.job.schema.Draft;
import dev.steppe.core.job.schema.Shape;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The defaults and merging that Nomad's parser applies when asked to canonicalize. What its server
 * assumes on top of them is in {@link ServerDefaults}.
 */
final class ParserDefaults {
  private final Draft job;
  private final JobType type;

  private ParserDefaults(Draft job) {
    this.job = job;
    this.type =
        Arrays.stream(JobType.values())
            .filter(known -> known.wireName().equals(job.text("type")))
            .findAny()
            .orElse(JobType.SERVICE);
  }

  static void fill(Draft job) {
    new ParserDefaults(job).fill();
  }

  private void fill() {
    job.setIfAbsent("id", job.get("name"));
    job.setIfAbsent("name", job.get("id"));
    // Nomad serves a job that has no update block with one that is all zeros.
    Draft update = job.block("update");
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

  private void group(Draft group) {
    merge(job.block("update"), group, "update", false);
    merge(job.block("migrate"), group, "migrate", type == JobType.SERVICE);
    merge(job.block("reschedule"), group, "reschedule", !type.runsOnEveryNode());
    for (Draft scaling : group.blocks("scaling")) {
      group.setIfAbsent("count", scaling.get("min"));
      group.setIfAbsent("count", 1L);
      scaling.setIfAbsent("min", group.get("count"));
      scaling.setIfAbsent("enabled", true);
    }
    String groupName = job.text("name") + "-" + group.text("name");
    group.blocks("services").forEach(service -> service(service, groupName));
    for (Draft task : group.blocks("tasks")) {
      merge(group.block("restart"), task, "restart", true);
      task.blocks("services")
          .forEach(service -> service(service, groupName + "-" + task.text("name")));
      task.blocks("artifacts").forEach(ParserDefaults::artifact);
      task.blocks("templates").forEach(ParserDefaults::template);
    }
  }

  private static void merge(@Nullable Draft shared, Draft into, String name, boolean always) {
    if (always || shared != null) {
      into.ensure(name).inherit(shared);
    }
  }

  private static void service(Draft service, String defaultName) {
    service.setIfAbsent("name", defaultName);

    for (Draft check : service.blocks("checks")) {
      check.setIfAbsent("onUpdate", service.get("onUpdate"));

      merge(service.block("checkRestart"), check, "checkRestart", false);
      for (Draft merged : check.blocks("checkRestart")) {
        merged.setIfAbsent("grace", merged.type().named("grace").defaultValue());
      }
    }
  }

  private static void artifact(Draft artifact) {
    if (artifact.text("mode").equals("file")) {
      String source = artifact.text("source");
      artifact.setIfAbsent("destination", "local/" + source.substring(source.lastIndexOf('/') + 1));
    }
  }

  private static void template(Draft template) {
    if (template.text("changeMode").equals("signal")) {
      template.setIfAbsent("changeSignal", "SIGHUP");
    }
    template.set("changeSignal", template.text("changeSignal").toUpperCase(Locale.ROOT));
  }

  private void block(Draft block) {
    if (block.type().is(Resources.class) && block.number("cores") > 0) {
      block.setIfAbsent("cpu", 0L);
    }
    for (Declaration field : block.type().fields()) {
      if (field.shape() == Shape.BLOCK && !field.nullable()) {
        block.ensure(field.name());
      } else if (field.options().implied().isEmpty()) {
        block.setIfAbsent(field.name(), field.defaultValue(type));
      }
    }
  }
}
