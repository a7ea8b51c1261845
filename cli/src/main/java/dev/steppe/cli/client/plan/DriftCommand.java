package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.jobfile.InputFiles;
import dev.steppe.cli.client.jobfile.JobFileFlags;
import dev.steppe.cli.client.jobfile.LocalJob;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Span;
import dev.steppe.client.ClientException;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.text.UnreadableTextException;
import dev.steppe.wire.job.JobStub;
import dev.steppe.wire.json.Wire;
import dev.steppe.wire.plan.PlanRequest;
import dev.steppe.wire.plan.PlanResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe job drift}. */
@Command(
    name = "drift",
    description = "Compare a folder of job files with the cluster.",
    exitCodeOnExecutionException = 255,
    exitCodeOnInvalidInput = 255,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:They agree.",
      "1:They differ.",
      "255:Error, or a file could not be compared."
    })
public final class DriftCommand extends ClientCommand {

  /** {@code changes} is what running the file would change. */
  @Wire
  record Finding(String jobId, String file, List<String> changes) {}

  @Wire
  record Unreadable(String file, String error) {}

  @Wire
  record Drift(
      List<Finding> changed,
      List<Finding> missing,
      List<Finding> notInFolder,
      List<Finding> unchanged,
      List<Unreadable> errors) {}

  @Parameters(
      paramLabel = "DIR",
      description = "Searched, with its subfolders, for jobs in .nomad, .hcl and .json files.")
  Path folder = Path.of("");

  @Mixin JobFileFlags jobFile = new JobFileFlags();

  @Option(names = "-preserve-counts", description = "A count that differs is not drift.")
  boolean preserveCounts;

  @Option(names = "-json", description = "Print the findings as JSON.")
  boolean json;

  private final Drift drift =
      new Drift(
          new ArrayList<>(),
          new ArrayList<>(),
          new ArrayList<>(),
          new ArrayList<>(),
          new ArrayList<>());
  private final Map<JobKey, String> filesByJob = new HashMap<>();

  @Override
  protected int run() {
    List<Path> files = JobFolder.candidates(folder);
    List<JobStub> registered = api.jobs().list().get();
    for (Path file : files) {
      try {
        compare(file.toString());
      } catch (ClientException | DiagnosticsException | UnreadableTextException e) {
        drift.errors().add(new Unreadable(file.toString(), String.valueOf(e.getMessage())));
      }
    }
    registered.stream()
        .filter(job ->
            job.parentId().isEmpty()
                && !job.stop()
                && !filesByJob.containsKey(new JobKey(job.namespace(), job.id())))
        .forEach(job -> drift.notInFolder().add(new Finding(job.id(), "", List.of())));
    if (json) {
      screen.json(drift);
    } else {
      print();
    }
    return !drift.errors().isEmpty() ? 255 : differences() > 0 ? 1 : 0;
  }

  private void compare(String file) {
    Source source = InputFiles.text(file);
    if (!JobFolder.holdsJob(source)) {
      return;
    }
    LocalJob job = jobFile.readAmongOthers(source).placedBy(api);
    String other = filesByJob.putIfAbsent(new JobKey(job.namespace(), job.id()), file);
    if (other != null) {
      throw new ClientException("Job \"%s\" is also in %s.".formatted(job.id(), other));
    }
    job.check();
    var request = new PlanRequest(job.document(), true, preserveCounts, false, false, 0, null);
    PlanResponse plan = api.in(job.namespace()).jobs().plan(job.id(), request).value();
    if (plan.before() == null) {
      drift.missing().add(new Finding(job.id(), file, List.of()));
    } else if (Objects.requireNonNull(plan.diff()).type().equals("None")) {
      drift.unchanged().add(new Finding(job.id(), file, List.of()));
    } else {
      drift.changed().add(new Finding(job.id(), file, changes(plan)));
    }
  }

  private static List<String> changes(PlanResponse plan) {
    Set<String> changes = new LinkedHashSet<>();
    for (var group : plan.groups().entrySet()) {
      for (var change : group.getValue().changes()) {
        String owner = PlanReport.isOfJob(change) ? "" : "group \"%s\": ".formatted(group.getKey());
        changes.add(owner + change.description());
      }
    }
    PlanReport.wholeGroups(plan).forEach(line -> changes.add(line.text().text()));
    return List.copyOf(changes);
  }

  private void print() {
    drift.changed().forEach(job -> print("changed        ", job));
    drift.missing().forEach(job -> print("missing        ", job));
    drift.notInFolder().forEach(job -> print("not in folder  ", job));
    for (Unreadable file : drift.errors()) {
      screen.line(Span.bad("error          "), file.file());
      screen.line(file.error().indent(4).stripTrailing());
    }
    screen.line(
        differences() == 0 && drift.errors().isEmpty()
            ? Span.good("No drift in %s.".formatted(Phrases.count(drift.unchanged().size(), "job")))
            : "%d changed, %d missing from the cluster, %d not in the folder, %d unchanged, %s."
                .formatted(
                    drift.changed().size(),
                    drift.missing().size(),
                    drift.notInFolder().size(),
                    drift.unchanged().size(),
                    Phrases.count(drift.errors().size(), "error")));
  }

  private void print(String label, Finding job) {
    screen.line(
        Span.notable(label), job.jobId(), job.file().isEmpty() ? "" : "  ", Span.quiet(job.file()));
    job.changes().forEach(change -> screen.line("    ", change));
  }

  private int differences() {
    return drift.changed().size() + drift.missing().size() + drift.notInFolder().size();
  }
}
