package dev.steppe.jobspec.validate;

import dev.steppe.jobspec.driver.FileIsolation;
import dev.steppe.jobspec.job.CsiPlugin;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.Update;
import dev.steppe.jobspec.job.Volume;
import dev.steppe.jobspec.schema.Defaults;
import java.util.regex.Pattern;

/** Rules about a group's volumes, and about tasks that are CSI plugins. */
final class VolumeRules {
  private static final Pattern PLUGIN_ID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,127}");

  private VolumeRules() {}

  static void volume(Volume volume, BlockContext at) {
    if (volume.isCsi()) {
      at.errorIf(volume.accessMode().isEmpty(), "accessMode", "is required for a CSI volume");
      at.errorIf(
          volume.attachmentMode().isEmpty(), "attachmentMode", "is required for a CSI volume");
      at.errorIf(
          volume.sticky(),
          "sticky",
          "is only for a host volume: a CSI volume follows its allocation");
    } else {
      at.errorIf(
          volume.mode().spansNodes(), "accessMode", "must be a single-node one for a host volume");
      at.children("mountOptions")
          .forEach(options -> options.blockError("is only for a CSI volume"));
    }
    Update update = at.group().update();
    boolean canaries = update != null && update.canary() > 0;
    boolean onEveryNode = at.job().type().runsOnEveryNode();
    at.errorIf(volume.perAlloc() && canaries, "perAlloc", "cannot be used with canaries");
    at.errorIf(
        volume.perAlloc() && onEveryNode,
        "perAlloc",
        "cannot be used in a job that runs on every node, whose allocations all have the index 0");
    at.errorIf(
        volume.sticky() && canaries && !onEveryNode,
        "sticky",
        "cannot be used with canaries, which would start on other data");
    at.errorIf(
        volume.sticky() && at.job().isParent(),
        "sticky",
        "cannot be used in a periodic or parameterized job, since each launch is a job of its own");
  }

  static void plugin(CsiPlugin plugin, BlockContext at) {
    at.errorIf(
        !plugin.id().isEmpty() && !PLUGIN_ID.matcher(plugin.id()).matches(),
        "id",
        "must be up to 128 letters, digits, dots, dashes and underscores, and start with a letter or digit");
    at.errorIf(!plugin.mountDir().startsWith("/"), "mountDir", "must be an absolute path");
    at.errorIf(
        !plugin.stagePublishBaseDir().startsWith("/"),
        "stagePublishBaseDir",
        "must be an absolute path");
    at.within(Task.class)
        .ifPresent(task -> {
          at.errorIf(
              plugin.mounts() && FileIsolation.CHROOT.appliesTo(task),
              "type",
              "must be \"controller\" in a task of the driver %s, which cannot mount for others"
                  .formatted(task.driver()));
          if (FileIsolation.NONE.appliesTo(task)
              && !plugin.mountDir().equals(Defaults.of(CsiPlugin.class).mountDir())) {
            at.warn(
                "mountDir",
                "has no effect on a %s task, as in Nomad: its socket is at $CSI_ENDPOINT"
                    .formatted(task.driver()));
          }
        });
  }
}
