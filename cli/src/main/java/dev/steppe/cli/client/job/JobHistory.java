package dev.steppe.cli.client.job;

import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.plan.DiffText;
import dev.steppe.client.ClientException;
import dev.steppe.client.JobHeader;
import dev.steppe.wire.job.JobDiffView;
import dev.steppe.wire.job.JobVersionsResponse;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "history", description = "List a job's versions, newest first.")
final class JobHistory extends ReadCommand {
  @Mixin JobArgument job = new JobArgument();

  @Option(names = "-p", description = "Show what each version changed.")
  boolean diffs;

  @Option(names = "-version", paramLabel = "NUMBER", description = "Only this version.")
  @Nullable Long only;

  @Override
  protected int run() {
    return show(api.jobs().versions(job.id(api), diffs), this::print);
  }

  private void print(JobVersionsResponse history) {
    List<JobDiffView> changes = Objects.requireNonNullElse(history.diffs(), List.of());
    boolean any = false;
    for (int i = 0; i < history.versions().size(); i++) {
      JobHeader version = JobHeader.of(history.versions().get(i));
      if (only != null && only != version.version()) {
        continue;
      }
      if (any) {
        screen.line();
      }
      any = true;
      new KeyValues()
          .add("Version", version.version())
          .add("Stable", version.stable())
          .add("Submit Date", Phrases.time(version.submitTime()))
          .print(screen);
      if (i < changes.size()) {
        DiffText.print(screen, changes.get(i));
      }
    }
    if (!any) {
      throw new ClientException("The job has no version %d.".formatted(only));
    }
  }
}
