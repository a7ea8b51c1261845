package dev.steppe.api.job;

import dev.steppe.core.schedule.Command;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A scale, with what its caller said about it. One with no count changed nothing. */
public record ScaleEvent(
    String group,
    int previousCount,
    @Nullable Integer count,
    String message,
    Map<String, Object> meta,
    boolean error) {
  public static ScaleEvent of(Job before, JobCommand.Scale command) {
    Command.Scale scale = command.scale();
    return new ScaleEvent(
        scale.group(),
        before.group(scale.group()).map(TaskGroup::count).orElse(0),
        scale.count(),
        command.message(),
        command.meta(),
        false);
  }
}
