package dev.steppe.cli.client.job;

import dev.steppe.cli.client.ClientException;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.api.Api;
import dev.steppe.cli.client.api.ApiPath;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Table;
import dev.steppe.cli.client.plan.DiffText;
import dev.steppe.wire.job.JobDiffView;
import dev.steppe.wire.job.JobVersionsResponse;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(name = "history", description = "List a job's versions, newest first.")
final class JobHistory extends ReadCommand {
  @Mixin JobArgument job = new JobArgument();

  @Option(names = "-p", description = "Show what each version changed.")
  boolean diffs;

  @Option(names = "-version", paramLabel = "NUMBER", description = "Only this version.")
  @Nullable Long only;

  @Override
  protected int run(Api api, Screen screen) {
    return show(
        api,
        screen,
        ApiPath.of("job/{}/versions", job.id(api)).with("diffs", diffs),
        JobVersionsResponse.class,
        history -> print(screen, history));
  }

  private void print(Screen screen, JobVersionsResponse history) {
    List<JobDiffView> changes = Objects.requireNonNullElse(history.diffs(), List.of());
    boolean any = false;
    for (int i = 0; i < history.versions().size(); i++) {
      JsonNode version = history.versions().get(i).json();
      if (only != null && only != version.path("Version").asLong()) {
        continue;
      }
      if (any) {
        screen.line();
      }
      any = true;
      Table.facts()
          .fact("Version", version.path("Version").asLong())
          .fact("Stable", version.path("Stable").asBoolean())
          .fact("Submit Date", Phrases.time(version.path("SubmitTime").asLong()))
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
