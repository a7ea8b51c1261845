package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.jobfile.InputFiles;
import dev.steppe.cli.client.jobfile.JobFileFlags;
import dev.steppe.cli.client.jobfile.LocalJob;
import dev.steppe.cli.client.output.Span;
import dev.steppe.client.ClientException;
import dev.steppe.client.SteppeClient;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.text.UnreadableTextException;
import dev.steppe.wire.json.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The jobs in some files and folders, in order.
 *
 * @param named also the jobs that could be read but are invalid
 * @param unused what is wrong with the variables that were given to all of them
 */
record JobFolder(
    List<LocalJob> jobs, Set<JobKey> named, List<Unreadable> errors, Set<String> unused) {

  static final String PATHS = "A job in HCL or JSON, - for standard input, or a folder of jobs.";

  @Wire
  record Unreadable(String file, String error) {}

  private static final int MAX_DEPTH = 16;
  private static final Pattern JOB_FILE = Pattern.compile("(?i).*\\.nomad(\\.hcl|\\.json)?");
  private static final Pattern POSSIBLE_JOB_FILE = Pattern.compile("(?i).*\\.(nomad|hcl|json)");
  private static final Pattern DECLARES_JOB =
      Pattern.compile("(?m)^[ \\t]*job[ \\t]+[\"\\w]|\"(job|Job|TaskGroups)\"\\s*:\\s*[{\\[]");

  static boolean isOneFile(List<String> paths) {
    return paths.size() == 1 && !isFolder(paths.getFirst());
  }

  static boolean isFolder(String path) {
    // An unset shell variable must not stand for the working folder.
    return !path.isEmpty() && Files.isDirectory(Path.of(path));
  }

  /** Reads and checks each job. A file that fails is listed, and does not hide the others. */
  static JobFolder read(List<String> paths, JobFileFlags flags, SteppeClient api) {
    List<LocalJob> jobs = new ArrayList<>();
    Map<JobKey, String> named = new HashMap<>();
    List<Unreadable> errors = new ArrayList<>();
    List<Set<String>> unused = new ArrayList<>();
    for (String file : files(paths, POSSIBLE_JOB_FILE)) {
      try {
        Source source = InputFiles.text(file);
        if (paths.contains(file) || holdsJob(source)) {
          JobFileFlags.Member member = flags.readAmongOthers(source);
          LocalJob job = member.job().placedBy(api);
          String other = named.putIfAbsent(new JobKey(job.namespace(), job.id()), file);
          if (other != null) {
            throw new ClientException("Job \"%s\" is also in %s.".formatted(job.id(), other));
          }
          job.check();
          jobs.add(job);
          unused.add(member.unused());
        }
      } catch (ClientException | DiagnosticsException | UnreadableTextException e) {
        errors.add(new Unreadable(file, String.valueOf(e.getMessage())));
      }
    }
    // A file that failed may be the one that a variable is for.
    Set<String> byAll =
        new TreeSet<>(errors.isEmpty() && !jobs.isEmpty() ? unused.getFirst() : Set.of());
    unused.forEach(byAll::retainAll);
    return new JobFolder(jobs, named.keySet(), errors, byAll);
  }

  /** Refuses what looks like a slip in a path or in a variable's name. */
  JobFolder requireJobs(List<String> paths) {
    if (jobs.isEmpty() && errors.isEmpty()) {
      throw new ClientException(
          "There is no job file in \"%s\".".formatted(String.join("\" or \"", paths)));
    }
    if (!unused.isEmpty()) {
      throw new ClientException(String.join("\n", unused));
    }
    return this;
  }

  /** The jobs' namespaces, or with no job the client's. */
  Stream<String> namespaces(SteppeClient api) {
    return jobs.isEmpty() ? Stream.of(namespaceOf(api)) : jobs.stream().map(LocalJob::namespace);
  }

  static String namespaceOf(SteppeClient api) {
    return api.namespace().isEmpty() ? Job.DEFAULT_NAMESPACE : api.namespace();
  }

  static PlanReport.Section section(List<Unreadable> errors) {
    return new PlanReport.Section(
        "Errors",
        errors.stream()
            .flatMap(each ->
                PlanReport.Line.above(
                    PlanReport.Line.of(Span.bad(each.file())), unquoted(each.error())))
            .toList());
  }

  /** A report gets published, and a line that a diagnostic quotes may hold a secret. */
  static String unquoted(String diagnostics) {
    return diagnostics.replaceAll("(?m)^ +\\d* \\| .*\\n*", "");
  }

  /** Each file once, with a folder standing for those in it whose names match. */
  static List<String> files(List<String> paths, Pattern names) {
    Set<Path> seen = new HashSet<>();
    return paths.stream()
        .flatMap(path ->
            isFolder(path)
                ? below(Path.of(path), names).stream().map(Path::toString)
                : Stream.of(path))
        .filter(file -> seen.add(Path.of(file).toAbsolutePath().normalize()))
        .toList();
  }

  /** In order. Hidden files and folders are passed over. */
  private static List<Path> below(Path folder, Pattern names) {
    try (Stream<Path> all = Files.walk(folder.resolve("."), MAX_DEPTH)) {
      return all.map(folder.resolve(".")::relativize)
          .filter(file ->
              IntStream.range(0, file.getNameCount())
                  .noneMatch(i -> file.getName(i).toString().startsWith(".")))
          .filter(file -> names.matcher(file.toString()).matches())
          .map(folder::resolve)
          .filter(Files::isRegularFile)
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException e) {
      throw new ClientException("Cannot list %s: %s".formatted(folder, e.getMessage()), e);
    }
  }

  /** Tells a job from a variable file, a policy or a saved plan that lies beside it. */
  private static boolean holdsJob(Source file) {
    return JOB_FILE.matcher(file.name()).matches()
        || (DECLARES_JOB.matcher(file.text()).find()
            && !file.text().contains("\"SteppePlanFormat\""));
  }
}
