package dev.steppe.core.simulation;

import static dev.steppe.core.simulation.JobSpec.batch;
import static dev.steppe.core.simulation.JobSpec.service;
import static dev.steppe.core.simulation.JobSpec.sysbatch;
import static dev.steppe.core.simulation.JobSpec.system;

import dev.steppe.jobspec.job.JobType;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A simulated job, as the few choices that were made for it. It prints as those choices. */
public record Blueprint(String id, JobType type, SortedMap<Choice, Object> choices) {

  static final String CRASHING_IMAGE = "crashing";
  static final String SICK_IMAGE = "sick";
  static final String BROKEN_PATH = "/broken";

  /** What may vary, each with the values that it is drawn from. */
  public enum Choice {
    IMAGE,
    COUNT,
    MEMORY,
    DATACENTER,
    STATIC_PORT,
    SECOND_GROUP,
    DISCONNECT,
    RESCHEDULE_ATTEMPTS,
    TAG,
    CHECK_PATH,
    MAX_PARALLEL,
    CANARY,
    AUTO_PROMOTE,
    AUTO_REVERT,
    PROGRESS_DEADLINE,
    MIGRATE_MAX_PARALLEL,
    SURGE,
    CANARY_TAGS,
    PRIORITY,
    DEVICES,
    VOLUME;

    private List<?> options() {
      return switch (this) {
        case IMAGE -> List.of("a", "b", "c", "d", "e", CRASHING_IMAGE, SICK_IMAGE);
        case COUNT -> List.of(0, 1, 1, 1, 2, 2, 3, 3, 4, 6);
        case MEMORY -> List.of(100, 100, 200, 300, 450);
        case DATACENTER -> List.of("*", "*", "*", "dc1", "dc2");
        case STATIC_PORT -> List.of(false, false, false, false, true);
        case SECOND_GROUP -> List.of(false, false, false, true);
        case DISCONNECT ->
            List.of("", "", "", "keep_original", "keep_replacement", "best_score", "stay", "fence");
        case RESCHEDULE_ATTEMPTS -> List.of(-1, -1, -1, 0, 1);
        case TAG -> List.of("blue", "green");
        case CHECK_PATH -> List.of("/health", "/ready", "/live", BROKEN_PATH);
        case MAX_PARALLEL -> List.of(0, 1, 1, 1, 2, 3);
        case CANARY -> List.of(0, 0, 1, 1, 1, 2, 3);
        case AUTO_PROMOTE -> List.of(false, false, true);
        case AUTO_REVERT -> List.of(false, true);
        case PROGRESS_DEADLINE -> List.of("10m", "10m", "6m", "0s");
        case SURGE -> List.of(-1, -1, -1, -1, 0, 1, 1, 2);
        case PRIORITY -> List.of(20, 50, 55, 80);
        case DEVICES -> List.of("", "", "", "", "any", "two", "large");
        case VOLUME ->
            Stream.concat(
                    Collections.nCopies(6, "").stream(),
                    Stream.of("single", "single", "per_alloc", "shared", "host", "sticky"))
                .toList();
        case CANARY_TAGS -> List.of(false, true);
        case MIGRATE_MAX_PARALLEL -> List.of(1, 1, 2);
      };
    }

    Object draw(SplittableRandom random) {
      return options().get(random.nextInt(options().size()));
    }
  }

  /** A job that works. Its edits may not. */
  public static Blueprint draw(String id, JobType type, SplittableRandom random) {
    SortedMap<Choice, Object> choices = new TreeMap<>();
    for (Choice choice : Choice.values()) {
      choices.put(choice, choice.draw(random));
    }
    choices.put(Choice.IMAGE, "a");
    choices.put(Choice.CHECK_PATH, "/health");
    return new Blueprint(id, type, choices);
  }

  /** This job with a few choices made again, the image most often. */
  public Blueprint edit(SplittableRandom random) {
    SortedMap<Choice, Object> next = new TreeMap<>(choices);
    do {
      Choice choice =
          switch (random.nextInt(8)) {
            case 0, 1, 2 -> Choice.IMAGE;
            case 3 -> Choice.CHECK_PATH;
            default -> Choice.values()[random.nextInt(Choice.values().length)];
          };
      next.put(choice, choice.draw(random));
    } while (random.nextInt(3) == 0);
    return new Blueprint(id, type, next);
  }

  public JobSpec spec() {
    JobSpec job =
        switch (type) {
          case SERVICE -> service(id);
          case BATCH -> batch(id);
          case SYSTEM -> system(id);
          case SYSBATCH -> sysbatch(id);
        };
    job =
        devices(group(job.datacenters(text(Choice.DATACENTER)).priority(number(Choice.PRIORITY))));
    job = volume(job);
    if (!type.runsToCompletion() && isSet(Choice.STATIC_PORT)) {
      // A system job would take a shared port on every new node, and starve the other for ever.
      job = job.staticPort(type == JobType.SYSTEM ? 9090 : 8080);
    }
    boolean second = !type.runsToCompletion() && isSet(Choice.SECOND_GROUP);
    return second ? group(job.group("side")).memory(100) : job;
  }

  private JobSpec group(JobSpec start) {
    JobSpec job = disconnect(start.image(text(Choice.IMAGE)).memory(number(Choice.MEMORY)));
    if (!type.runsOnEveryNode()) {
      job = reschedule(job.count(number(Choice.COUNT)));
    }
    if (!type.runsToCompletion()) {
      job =
          job.tags(text(Choice.TAG))
              .checkPath(text(Choice.CHECK_PATH))
              .maxParallel(number(Choice.MAX_PARALLEL))
              .update("auto_revert", isSet(Choice.AUTO_REVERT))
              .update("progress_deadline", text(Choice.PROGRESS_DEADLINE));
    }
    if (type == JobType.SERVICE) {
      int canaries = number(Choice.CANARY);
      job =
          job.canaries(canaries)
              .update("auto_promote", canaries > 0 && isSet(Choice.AUTO_PROMOTE))
              .set("migrate", "max_parallel", number(Choice.MIGRATE_MAX_PARALLEL));
      job = number(Choice.SURGE) < 0 ? job : job.surge(number(Choice.SURGE));
      job = isSet(Choice.CANARY_TAGS) ? job.set("service", "canary_tags", List.of("canary")) : job;
    }
    if (type == JobType.SYSTEM) {
      job =
          job.canaries(number(Choice.CANARY) * 30)
              .update("auto_promote", number(Choice.CANARY) > 0 && isSet(Choice.AUTO_PROMOTE));
    }
    return job;
  }

  /** A system job asks only for what every node has. */
  private JobSpec devices(JobSpec job) {
    String kind = text(Choice.DEVICES);
    if (kind.isEmpty()) {
      return job;
    }
    return switch (type.runsOnEveryNode() ? "any" : kind) {
      case "two" -> job.gpus(2);
      case "large" ->
          job.gpus(1)
              .task(JobSpec.GPU + "/constraint", "attribute", "${device.attr.memory}")
              .task(JobSpec.GPU + "/constraint", "operator", ">=")
              .task(JobSpec.GPU + "/constraint", "value", "8 GiB");
      default -> job.gpus(1);
    };
  }

  private JobSpec volume(JobSpec job) {
    String volume = "volume \"data\"";
    JobSpec local = job.set(volume, "source", Storage.LOCAL);
    // A canary could never have what its slot's regular instance holds.
    UnaryOperator<JobSpec> withoutCanaries =
        spec -> type == JobType.SERVICE ? spec.canaries(0).update("auto_promote", false) : spec;
    return switch (text(Choice.VOLUME)) {
      case "shared" -> job.csiVolume(Storage.SHARED, "multi-node-multi-writer");
      case String _ when type.runsOnEveryNode() -> job;
      case "single" -> job.csiVolume(Storage.SINGLE, "single-node-writer");
      case "per_alloc" ->
          withoutCanaries.apply(
              job.datacenters("*")
                  .csiVolume(id, "single-node-writer")
                  .set(volume, "per_alloc", true));
      case "host" -> local.set(volume, "access_mode", "single-node-single-writer");
      case "sticky" -> withoutCanaries.apply(local.set(volume, "sticky", true));
      default -> job;
    };
  }

  private JobSpec reschedule(JobSpec job) {
    int attempts = number(Choice.RESCHEDULE_ATTEMPTS);
    return attempts < 0
        ? job
        : job.set("reschedule", "unlimited", false)
            .set("reschedule", "attempts", attempts)
            .set("reschedule", "interval", "1h");
  }

  private JobSpec disconnect(JobSpec job) {
    return switch (text(Choice.DISCONNECT)) {
      case "" -> job;
      case "stay" -> job.set("disconnect", "lost_after", "10m").set("disconnect", "replace", false);
      case "fence" ->
          type.runsOnEveryNode() ? job : job.set("disconnect", "stop_on_client_after", "2m");
      case String reconcile ->
          job.set("disconnect", "lost_after", "10m").set("disconnect", "reconcile", reconcile);
    };
  }

  private String text(Choice choice) {
    return String.valueOf(choices.get(choice));
  }

  private int number(Choice choice) {
    return Integer.parseInt(text(choice));
  }

  private boolean isSet(Choice choice) {
    return Boolean.parseBoolean(text(choice));
  }

  @Override
  public String toString() {
    return id + " " + type.wireName() + " " + choices.toString().toLowerCase(Locale.ROOT);
  }
}
