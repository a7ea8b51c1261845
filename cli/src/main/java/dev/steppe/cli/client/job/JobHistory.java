package dev.steppe.cli.client.job;

import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.plan.DiffText;
import dev.steppe.client.ApiQuery;
import dev.steppe.client.ClientException;
import dev.steppe.client.JobHeader;
import dev.steppe.wire.job.JobDiffView;
import dev.steppe.wire.job.JobVersionsResponse;
import dev.steppe.wire.job.VersionTag;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "history", description = "List a job's versions, newest first.")
final class JobHistory extends ReadCommand {
  private static final int PAGE = 50;

  @Mixin JobArgument job = new JobArgument();

  @Option(names = "-p", description = "Show what each version changed.")
  boolean diffs;

  @Option(names = "-version", paramLabel = "NUMBER", description = "Only this version.")
  @Nullable Long only;

  @Option(names = "-tag", paramLabel = "TAG", description = "Only the version with this tag.")
  @Nullable String tag;

  private boolean any;

  @Override
  protected int run() {
    String id = job.id(api);
    if (tag != null) {
      only = api.jobs().taggedVersion(id, tag);
    }
    if (only == null && printsJson()) {
      api.jobs().copyVersions(id, diffs, new FileOutputStream(FileDescriptor.out));
      return 0;
    }
    if (only != null) {
      ApiQuery<JobVersionsResponse> one = api.jobs().versions(id, diffs, only, 1);
      if (one.get().versions().stream().noneMatch(each -> JobHeader.of(each).version() == only)) {
        throw new ClientException("The job has no version %d.".formatted(only));
      }
      return show(one, this::print);
    }
    for (long newest = Long.MAX_VALUE; newest >= 0; ) {
      JobVersionsResponse page = api.jobs().versions(id, diffs, newest, PAGE).get();
      print(page);
      newest =
          page.versions().size() < PAGE
              ? -1
              : JobHeader.of(page.versions().getLast()).version() - 1;
    }
    return 0;
  }

  private void print(JobVersionsResponse history) {
    List<JobDiffView> changes = Objects.requireNonNullElse(history.diffs(), List.of());

    for (int i = 0; i < history.versions().size(); i++) {
      JobHeader version = JobHeader.of(history.versions().get(i));

      if (any) {
        screen.line();
      }
      any = true;
      KeyValues facts =
          new KeyValues()
              .add("Version", version.version())
              .add("Stable", version.stable())
              .add("Submit Date", Phrases.time(version.submitTime()));
      if (history.origins() != null) {
        facts
            .add("By", history.origins().get(i).author())
            .add("Why", history.origins().get(i).reason());
      }
      VersionTag tagged = version.versionTag();
      if (tagged != null) {
        facts.add("Tag", (tagged.name() + "  " + tagged.description()).strip());
      }
      facts.print(screen);
      if (i < changes.size()) {
        DiffText.print(screen, changes.get(i));
      }
    }
  }
}
