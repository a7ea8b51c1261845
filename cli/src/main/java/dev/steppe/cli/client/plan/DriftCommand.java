package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.jobfile.JobFileFlags;
import dev.steppe.cli.client.jobfile.LocalJob;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Span;
import dev.steppe.client.ClientException;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.wire.json.Wire;
import dev.steppe.wire.plan.PlanRequest;
import dev.steppe.wire.plan.PlanResponse;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe job drift}. */
@Command(
    name = "drift",
    description = "Compare job files with the cluster.",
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
  record Finding(String namespace, String jobId, String file, List<String> changes) {}

  @Wire
  record Drift(
      List<Finding> changed,
      List<Finding> missing,
      List<Finding> notInFolder,
      List<Finding> unchanged,
      List<JobFolder.Unreadable> errors) {}

  @Parameters(arity = "1..*", paramLabel = "PATH", description = JobFolder.PATHS)
  List<String> paths = new ArrayList<>();

  @Mixin JobFileFlags jobFile = new JobFileFlags();

  @Option(names = "-preserve-counts", description = "A count that differs is not drift.")
  boolean preserveCounts;

  @Mixin PlanFormat format = new PlanFormat();

  private final Drift drift =
      new Drift(
          new ArrayList<>(),
          new ArrayList<>(),
          new ArrayList<>(),
          new ArrayList<>(),
          new ArrayList<>());

  @Override
  protected int run() {
    boolean text = format.chosen().equals("text");
    JobFolder folder = JobFolder.read(paths, jobFile, api);
    folder.unused().forEach(screen::warn);
    drift.errors().addAll(folder.errors());
    Stream<String> namespaces = folder.namespaces(api);
    // Files that are named one by one make no claim to be all that there are.
    if (paths.stream().anyMatch(JobFolder::isFolder)) {
      findOthers(folder);
      namespaces = Stream.concat(namespaces, Stream.of(JobFolder.namespaceOf(api)));
    }
    for (LocalJob job : folder.jobs()) {
      try {
        compare(job);
      } catch (ClientException e) {
        drift
            .errors()
            .add(new JobFolder.Unreadable(job.source().name(), String.valueOf(e.getMessage())));
      }
    }
    if (text) {
      print();
    } else {
      format.print(screen, List.of(report()), namespaces, drift);
    }
    return !drift.errors().isEmpty() ? 255 : differences() > 0 ? 1 : 0;
  }

  private void findOthers(JobFolder folder) {

    api.jobs().list().get().stream()
        .filter(job ->
            job.parentId().isEmpty()
                && !job.stop()
                && !folder.named().contains(new JobKey(job.namespace(), job.id())))
        .forEach(
            job -> drift.notInFolder().add(new Finding(job.namespace(), job.id(), "", List.of())));
  }

  private void compare(LocalJob job) {
    var request = new PlanRequest(job.document(), true, preserveCounts, false, false, 0, null);
    PlanResponse plan = api.in(job.namespace()).jobs().plan(job.id(), request).value();
    boolean changed =
        plan.before() != null && !Objects.requireNonNull(plan.diff()).type().equals("None");
    List<Finding> kind =
        changed ? drift.changed() : plan.before() == null ? drift.missing() : drift.unchanged();
    kind.add(
        new Finding(
            job.namespace(), job.id(), job.source().name(), changed ? changes(plan) : List.of()));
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
    for (JobFolder.Unreadable file : drift.errors()) {
      screen.line(Span.bad("error          "), file.file());
      screen.line(file.error().indent(4).stripTrailing());
    }
    screen.line(summary());
  }

  private Span summary() {
    return differences() == 0 && drift.errors().isEmpty()
        ? Span.good("No drift in %s.".formatted(Phrases.count(drift.unchanged().size(), "job")))
        : Span.of(
            "%d changed, %d missing from the cluster, %d not in the folder, %d unchanged, %s."
                .formatted(
                    drift.changed().size(),
                    drift.missing().size(),
                    drift.notInFolder().size(),
                    drift.unchanged().size(),
                    Phrases.count(drift.errors().size(), "error")));
  }

  private PlanReport report() {
    return new PlanReport(
        summary(),
        List.of(
            JobFolder.section(drift.errors()),
            section("Changed", drift.changed()),
            section("Missing from the cluster", drift.missing()),
            section("Not in the folder", drift.notInFolder())));
  }

  private static PlanReport.Section section(String title, List<Finding> jobs) {
    return new PlanReport.Section(
        title,
        jobs.stream()
            .flatMap(job ->
                PlanReport.Line.above(
                    FolderReport.line(Span.of(job.jobId()), job.namespace(), job.file()),
                    String.join("\n", job.changes())))
            .toList());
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
