package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.jobfile.JobFileFlags;
import dev.steppe.cli.client.jobfile.LocalJob;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Span;
import dev.steppe.client.ClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe job validate}. */
@Command(name = "validate", description = "Check job files. This needs no server.")
public final class ValidateCommand extends ClientCommand {

  @Parameters(arity = "1..*", paramLabel = "PATH", description = JobFolder.PATHS)
  List<String> paths = new ArrayList<>();

  @Mixin JobFileFlags jobFile = new JobFileFlags();

  @Option(names = "-json", description = "Insist that each job is in the API's JSON.")
  boolean json;

  @Option(names = "-format", paramLabel = "FORMAT", description = "text (the default) or markdown.")
  String format = "text";

  @Override
  protected int run() {
    if (!Set.of("text", "markdown").contains(format)) {
      throw new ClientException("Unknown format \"%s\". Use text or markdown.".formatted(format));
    }
    if (format.equals("text") && JobFolder.isOneFile(paths)) {
      LocalJob job = jobFile.read(paths.getFirst()).requireJsonIf(json);
      job.check().forEach(screen::warn);
      screen.line(valid(job));
      return 0;
    }
    JobFolder folder = JobFolder.read(paths, jobFile, api).requireJobs(paths);
    folder.jobs().forEach(job -> job.requireJsonIf(json));
    if (format.equals("text")) {
      report(folder).print(screen);
    } else {
      screen.document(
          PlanMarkdown.of(screen.cluster(), folder.namespaces(api), List.of(report(folder))));
    }
    return folder.errors().isEmpty() ? 0 : 1;
  }

  private static PlanReport report(JobFolder folder) {
    String valid = Phrases.count(folder.jobs().size(), "valid job");
    List<PlanReport.Line> jobs =
        folder.jobs().stream()
            .flatMap(job ->
                PlanReport.Line.above(
                    FolderReport.line(valid(job), job.namespace(), job.source().name()),
                    JobFolder.unquoted(String.join("\n", job.check()))))
            .toList();
    return new PlanReport(
        folder.errors().isEmpty()
            ? Span.good(valid + ".")
            : Span.bad(
                "%s, %s.".formatted(Phrases.count(folder.errors().size(), "invalid file"), valid)),
        List.of(JobFolder.section(folder.errors()), new PlanReport.Section("Jobs", jobs)));
  }

  private static Span valid(LocalJob job) {
    return Span.good("Job \"%s\" is valid.".formatted(job.id()));
  }
}
