package dev.steppe.api.proposal;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.steppe.api.job.JobCommand;
import dev.steppe.api.job.JobSource;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.schedule.Command;
import dev.steppe.jobspec.read.JobFormat;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The stored form of the commands that can be proposed. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(ProposedChange.Run.class),
  @JsonSubTypes.Type(ProposedChange.Scale.class),
  @JsonSubTypes.Type(ProposedChange.Stop.class),
  @JsonSubTypes.Type(ProposedChange.Revert.class),
  @JsonSubTypes.Type(ProposedChange.Redeploy.class)
})
sealed interface ProposedChange {
  /** {@code job} is as {@link JobFormat} writes it. */
  record Run(
      String job,
      boolean preserveCounts,
      boolean preserveResources,
      Set<String> groupsWithoutCount,
      @Nullable JobSource source)
      implements ProposedChange {
    @Override
    public String toString() {
      return "Run";
    }
  }

  record Scale(String group, int count, boolean overridePolicy) implements ProposedChange {}

  record Stop(boolean noShutdownDelay, boolean purge) implements ProposedChange {}

  record Revert(long version) implements ProposedChange {}

  record Redeploy() implements ProposedChange {}

  static ProposedChange of(JobCommand command) {
    return switch (command) {
      case JobCommand.Submit(Command.Submit run, JobSource source) ->
          new Run(
              JobFormat.write(run.job()),
              run.preserveCounts(),
              run.preserveResources(),
              run.groupsWithoutCount(),
              source);
      case JobCommand.Scale scale ->
          new Scale(scale.scale().group(), scale.scale().count(), scale.scale().overridePolicy());
      case JobCommand.Stop stop -> new Stop(stop.noShutdownDelay(), stop.purge());
      case JobCommand.Revert revert -> new Revert(revert.version());
      case JobCommand.Plain(Command.Redeploy _) -> new Redeploy();
      default -> throw Refusal.invalid("This needs no approval, and cannot be proposed.");
    };
  }

  default JobCommand command() {
    return switch (this) {
      case Run run ->
          new JobCommand.Submit(
              new Command.Submit(
                  JobFormat.read(run.job()),
                  run.preserveCounts(),
                  run.preserveResources(),
                  run.groupsWithoutCount()),
              run.source());
      case Scale scale ->
          new JobCommand.Scale(
              new Command.Scale(scale.group(), scale.count(), scale.overridePolicy()));
      case Stop stop -> new JobCommand.Stop(stop.noShutdownDelay(), stop.purge());
      case Revert revert -> new JobCommand.Revert(revert.version());
      case Redeploy _ -> new JobCommand.Plain(new Command.Redeploy());
    };
  }

  /** With every option that the plan does not show. */
  default String describe() {
    return switch (this) {
      case Run _ -> "run";
      case Scale scale ->
          "scale \"%s\" to %d%s"
              .formatted(
                  scale.group(),
                  scale.count(),
                  scale.overridePolicy() ? ", whatever its scaling bounds" : "");
      case Stop stop ->
          (stop.purge() ? "stop and purge" : "stop")
              + (stop.noShutdownDelay() ? ", with no shutdown delay" : "");
      case Revert revert -> "revert to version " + revert.version();
      case Redeploy _ -> "redeploy";
    };
  }
}
