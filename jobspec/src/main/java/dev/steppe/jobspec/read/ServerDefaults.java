package dev.steppe.jobspec.read;

import dev.steppe.jobspec.job.Affinity;
import dev.steppe.jobspec.job.Check;
import dev.steppe.jobspec.job.Constraint;
import dev.steppe.jobspec.job.JobType;
import dev.steppe.jobspec.job.Limits;
import dev.steppe.jobspec.job.Logs;
import dev.steppe.jobspec.job.Upstream;
import dev.steppe.jobspec.schema.BlockBuilder;
import dev.steppe.jobspec.schema.Defaults;
import dev.steppe.jobspec.schema.Problems;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a server assumes once a job is parsed. Older spellings become current ones, and blocks that
 * say nothing are dropped, so that jobs which mean the same come out the same.
 */
final class ServerDefaults {
  private static final Map<String, String> OPERATOR_SYNONYMS =
      Map.of("==", "=", "is", "=", "not", "!=");

  private final Problems errors;
  private final Problems warnings;

  ServerDefaults(Problems errors, Problems warnings) {
    this.errors = errors;
    this.warnings = warnings;
  }

  void fill(BlockBuilder job) {

    if (job.get("datacenters") instanceof List<?> datacenters && datacenters.isEmpty()) {
      job.take("datacenters");
    }
    job.blocks("periodic").forEach(this::periodic);
    dropIfDefault(job, "ui");
    for (BlockBuilder group : job.blocks("groups")) {
      group(job.text("name"), group);
    }
    job.walk(this::block);
  }

  private void group(String job, BlockBuilder group) {
    NomadAdditions.remove(group);
    disconnect(group);
    dropIfDefault(group, "disconnect");
    dropDefaultConsul(group);
    dropIfDefault(group, "networks");
    group.blocks("services").forEach(service -> service(service, job, group.text("name"), "group"));
    for (BlockBuilder task : group.blocks("tasks")) {
      dropDefaultConsul(task);
      dropIfDefault(task, "dispatchPayload");

      for (BlockBuilder service : task.blocks("services")) {
        service.setIfAbsent("task", task.get("name"));
        service(service, job, group.text("name"), task.text("name"));
        dropIfSame(service, "task", task.text("name"));
      }
    }
  }

  private void block(BlockBuilder block) {
    if (block.type().is(Constraint.class) || block.type().is(Affinity.class)) {
      String operator = block.text("operator");
      block.set("operator", OPERATOR_SYNONYMS.getOrDefault(operator, operator));
      if (operator.equals(Constraint.DISTINCT_HOSTS) && block.text("value").isEmpty()) {
        block.set("value", "true");
      }
    } else if (block.type().is(Upstream.class)) {
      dropIfDefault(block, "meshGateway");
    } else if (block.type().is(Logs.class) && block.take("enabled") instanceof Boolean enabled) {
      deprecated(block, "enabled", "logs.disabled");
      block.set("disabled", !enabled || Objects.equals(block.get("disabled"), true));
    }
  }

  private void periodic(BlockBuilder periodic) {
    if (periodic.has("specType") && !periodic.text("specType").equals("cron")) {
      errors.add("Invalid value", "Periodic.SpecType must be \"cron\".", null);
    }
    if (periodic.take("cron") instanceof String cron) {
      if (periodic.get("crons") instanceof List<?> crons && !crons.isEmpty()) {
        errors.add(
            "Conflicting arguments",
            "periodic takes either cron or crons, not both.",
            periodic.range("cron"));
      }
      deprecated(periodic, "cron", "crons = [...]");
      periodic.set("crons", List.of(cron), periodic.range("cron"));
    }
  }

  private void disconnect(BlockBuilder group) {
    renamed(group, "maxClientDisconnect", "lostAfter");
    renamed(group, "stopAfterClientDisconnect", "stopOnClientAfter");
    if (Objects.equals(group.take("preventRescheduleOnLost"), true)) {
      deprecated(group, "preventRescheduleOnLost", "disconnect.replace = false");
      group.ensure("disconnect").set("replace", false);
    }
  }

  private void renamed(BlockBuilder group, String old, String current) {
    if (group.take(old) instanceof Duration duration) {
      BlockBuilder disconnect = group.ensure("disconnect");
      String name = "disconnect." + disconnect.type().named(current).hcl();
      if (disconnect.has(current) && !duration.equals(disconnect.get(current))) {
        errors.add(
            "Conflicting arguments",
            group.type().named(old).hcl() + " is the old name of " + name + "; give only one.",
            group.range(old));
      }
      deprecated(group, old, name);
      disconnect.set(current, duration, group.range(old));
    }
  }

  private void service(BlockBuilder service, String job, String group, String task) {
    String name = service.text("name");
    for (var variable :
        List.of(
            Map.entry("${BASE}", job + "-" + group + "-" + task),
            Map.entry("${JOB}", job),
            Map.entry("${TASKGROUP}", group),
            Map.entry("${TASK}", task))) {
      name =
          requireShort(
              requireShort(name, service).replace(variable.getKey(), variable.getValue()), service);
    }
    service.set("name", name);
    dropIfDefault(service, "weights");
    for (BlockBuilder check : service.blocks("checks")) {
      check.set("type", check.text("type").toLowerCase(Locale.ROOT));
      dropIfSame(check, "task", service.text("task"));
      if (check.text("name").isEmpty()) {
        check.set("name", Check.defaultName(name));
      }
    }
  }

  private static String requireShort(String name, BlockBuilder service) {
    if (name.length() > Limits.SERVICE_NAME_LENGTH) {
      throw Decoding.tooLarge(
          "A service's name may have at most " + Limits.SERVICE_NAME_LENGTH + " characters.",
          service.range("name"));
    }
    return name;
  }

  private static void dropIfSame(BlockBuilder block, String name, String inherited) {
    if (block.text(name).equals(inherited)) {
      block.take(name);
    }
  }

  private static void dropDefaultConsul(BlockBuilder parent) {
    BlockBuilder consul = parent.block("consul");
    if (consul != null
        && Stream.of("cluster", "namespace", "partition")
            .map(consul::text)
            .allMatch(Set.of("", "default")::contains)) {
      parent.take("consul");
    }
  }

  private static void dropIfDefault(BlockBuilder parent, String name) {
    if (parent.blocks(name).stream()
        .allMatch(block -> block.toRecord().equals(Defaults.of(block.type(), JobType.SERVICE)))) {
      parent.take(name);
    }
  }

  private void deprecated(BlockBuilder block, String old, String instead) {
    warnings.add(
        "Deprecated argument",
        block.type().named(old).hcl() + " is deprecated; write " + instead + " instead.",
        block.range(old));
  }
}
