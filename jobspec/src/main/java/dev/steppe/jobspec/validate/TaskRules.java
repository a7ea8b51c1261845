package dev.steppe.jobspec.validate;

import dev.steppe.jobspec.driver.Signal;
import dev.steppe.jobspec.job.Limits;
import dev.steppe.jobspec.job.Resources;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.Template;
import dev.steppe.jobspec.job.Update;
import dev.steppe.jobspec.job.Volume;
import dev.steppe.jobspec.job.VolumeMount;
import dev.steppe.jobspec.schema.Paths;
import dev.steppe.jobspec.text.Durations;
import dev.steppe.jobspec.text.Names;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Rules about a task and what it reserves, reads and writes. */
final class TaskRules {
  /** Leaves room, in a file name of 255 bytes, for the suffix of a log file. */
  private static final int LONGEST_NAME_IN_BYTES = 200;

  private TaskRules() {}

  static void task(Task task, BlockContext at) {
    name(task.name(), at);
    JobRules.variableNames(task.env(), at, "env");
    JobRules.meta(task.meta(), at);
    signal(task.killSignal(), at, "killSignal");
    TaskGroup group = at.group();
    long logsMb = (long) task.logs().maxFiles() * task.logs().maxFileSizeMb();
    int diskMb = group.ephemeralDisk().sizeMb();
    at.errorIf(
        logsMb >= diskMb && !task.logs().disabled(),
        "logs",
        "may keep "
            + logsMb
            + " MB, which must be less than the group's ephemeral_disk.size ("
            + diskMb
            + " MB)");
    Update update = group.update();
    if (update != null
        && update.progressDeadline().isPositive()
        && task.killTimeout().compareTo(update.progressDeadline()) > 0) {
      at.error(
          "killTimeout",
          "cannot be longer than update.progress_deadline ("
              + Durations.format(update.progressDeadline())
              + ")");
    }
    var destinations = new HashSet<String>();
    for (BlockContext template : at.children("templates")) {
      String destination = Paths.identity(template.block());
      template.blockErrorIf(
          !destination.isEmpty() && !destinations.add(destination), "is declared twice");
    }
    CredentialRules.task(task, at);
    ServiceRules.unique(at);
  }

  // A task's name is the name of its folder, which lies beside the shared one.
  private static void name(String name, BlockContext at) {
    JobRules.name(name, Limits.NAME_LENGTH, at, "name");
    at.errorIf(
        name.contains("/") || name.contains("\\"),
        "name",
        "is the name of a folder, so it cannot contain a slash or a backslash");
    at.errorIf(
        Set.of(".", "..", "alloc").contains(name),
        "name",
        "is the name of a folder, so it cannot be \".\", \"..\" or \"alloc\"");
    at.errorIf(
        name.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME_IN_BYTES,
        "name",
        "is the name of a folder, so it may have at most " + LONGEST_NAME_IN_BYTES + " bytes");
  }

  static void signal(String name, BlockContext at, String component) {
    if (!name.isEmpty() && Signal.named(name).isEmpty()) {
      List<String> known = Stream.of(Signal.values()).map(Signal::name).toList();
      at.error(
          component,
          "must be a signal such as SIGTERM, not "
              + Paths.quote(name)
              + "."
              + Names.didYouMean(name, known));
    }
  }

  static void resources(Resources resources, BlockContext at) {
    at.errorIf(
        resources.cpu() > 0 && resources.cores() > 0, "cores", "cannot be used together with cpu");
    at.errorIf(
        resources.cpu() == 0 && resources.cores() == 0,
        "cpu",
        "must be at least 1, unless cores is set");
    at.errorIf(
        resources.memoryMaxMb() > 0 && resources.memoryMaxMb() < resources.memoryMb(),
        "memoryMaxMb",
        "must be at least memory (" + resources.memoryMb() + ")");
  }

  static void template(Template template, BlockContext at) {
    at.blockErrorIf(
        template.data().isEmpty() && template.source().isEmpty(), "needs data or source");
    at.errorIf(
        !template.perms().matches("0*[0-7]{1,4}"), "perms", "must be octal, such as \"644\"");
    at.errorIf(
        template.env() && template.changeMode().equals("signal"),
        "changeMode",
        "cannot be signal with env = true: a running process keeps its environment");
    at.errorIf(
        template.changeMode().equals("script") && template.changeScript() == null,
        "changeScript",
        "is required when change_mode is script");
    staysInside(template.destination(), 1, at, "destination");
    signal(template.changeSignal(), at, "changeSignal");
    TemplateRules.check(template, at);
  }

  static void volumeMount(VolumeMount mount, BlockContext at) {
    List<String> volumes = at.group().volumes().stream().map(Volume::name).toList();
    if (!mount.volume().isEmpty() && !volumes.contains(mount.volume())) {
      at.error(
          "volume", "names no volume of the group." + Names.didYouMean(mount.volume(), volumes));
    }
  }

  /** Refuses a path that, starting {@code depth} folders inside the allocation's, leaves it. */
  static void staysInside(String path, int depth, BlockContext at, String component) {
    int level = depth;
    for (String step : path.split("/", -1)) {
      level += step.equals("..") ? -1 : step.isEmpty() || step.equals(".") ? 0 : 1;
      if (level < 0) {
        at.error(component, "leads out of the allocation's folder");
        return;
      }
    }
  }
}
