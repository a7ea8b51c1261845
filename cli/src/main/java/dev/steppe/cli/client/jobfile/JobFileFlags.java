package dev.steppe.cli.client.jobfile;

import dev.steppe.jobspec.hcl.Inputs;
import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.read.JobReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import picocli.CommandLine.Option;

/** The flags that say how to evaluate a job file. */
public final class JobFileFlags {
  @Option(
      names = "-var",
      paramLabel = "NAME=VALUE",
      description = "Set a variable. So does $NOMAD_VAR_name.")
  List<String> variables = new ArrayList<>();

  @Option(
      names = "-var-file",
      paramLabel = "FILE",
      description =
          "Set variables from an HCL or JSON file. {dir} and {name} stand for each job file's folder, and its name without the extensions.")
  List<String> variableFiles = new ArrayList<>();

  @Option(
      names = "-hcl2-strict",
      fallbackValue = "true",
      description = "Refuse values for undeclared variables. Turn it off with -hcl2-strict=false.")
  boolean strict = true;

  /**
   * One of several jobs.
   *
   * @param unused a message for each variable, or file of variables, that is not for this job
   */
  public record Member(LocalJob job, Set<String> unused) {}

  /** Standard input or a pipe can be read only once, however many jobs need it. */
  private final Map<String, Source> variablesRead = new HashMap<>();

  /** Reads a job, in any of its formats. */
  public LocalJob read(String file) {
    return read(InputFiles.text(file), variableFiles, strict);
  }

  /**
   * Reads one of many jobs. It may lack a file of its own, and leave shared variables undeclared.
   */
  public Member readAmongOthers(Source source) {
    Set<String> unused = new LinkedHashSet<>();
    List<String> files = new ArrayList<>();
    Set<String> own = new HashSet<>();
    for (String pattern : variableFiles) {
      String file = expand(pattern, source);
      if (file.equals(pattern)) {
        files.add(pattern);
      } else if (Files.exists(Path.of(file))) {
        files.add(pattern);
        own.add(file);
      } else {
        unused.add("-var-file %s names a file for none of the jobs.".formatted(pattern));
      }
    }
    try {
      return new Member(read(source, files, strict), unused);
    } catch (DiagnosticsException refused) {
      LocalJob job = read(source, files, false);
      // As the job reads when it may leave variables undeclared, that was all that was wrong.
      for (Diagnostic value : refused.diagnostics()) {
        if (value.range() != null && own.contains(value.range().source().name())) {
          throw new DiagnosticsException(List.of(value));
        }
        unused.add(
            value.message().replaceFirst(", but the job file .*", ", but no job declares it."));
      }
      return new Member(job, unused);
    }
  }

  private static String expand(String pattern, Source job) {
    Path file = Path.of(job.name());
    return pattern
        .replace(
            "{name}",
            file.getFileName().toString().replaceFirst("(?i)(\\.nomad)?(\\.hcl|\\.json)?$", ""))
        .replace("{dir}", Objects.toString(file.getParent(), "."));
  }

  private LocalJob read(Source source, List<String> files, boolean declaredOnly) {
    Inputs inputs =
        Inputs.of(new SecureRandom())
            .withFlags(variables)
            .withVariableFiles(
                files.stream()
                    .map(pattern ->
                        variablesRead.computeIfAbsent(expand(pattern, source), InputFiles::text))
                    .toList())
            .withEnvironment(System.getenv())
            .withFiles(new LocalFiles())
            .withStrict(declaredOnly);
    return new LocalJob(source, JobReader.read(source, inputs));
  }
}
