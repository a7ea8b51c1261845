package dev.steppe.cli.client.jobfile;

import dev.steppe.jobspec.hcl.Inputs;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.read.JobReader;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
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
      description = "Set variables from an HCL or JSON file.")
  List<String> variableFiles = new ArrayList<>();

  @Option(
      names = "-hcl2-strict",
      fallbackValue = "true",
      description = "Refuse values for undeclared variables. Turn it off with -hcl2-strict=false.")
  boolean strict = true;

  /** Reads a job, in any of its formats. */
  public LocalJob read(String file) {
    return read(InputFiles.text(file), strict);
  }

  /** Reads one of many jobs that share the variables, so that each may leave some undeclared. */
  public LocalJob readAmongOthers(Source source) {
    return read(source, false);
  }

  private LocalJob read(Source source, boolean declaredOnly) {
    Inputs inputs =
        Inputs.of(new SecureRandom())
            .withFlags(variables)
            .withVariableFiles(variableFiles.stream().map(InputFiles::text).toList())
            .withEnvironment(System.getenv())
            .withFiles(new LocalFiles())
            .withStrict(declaredOnly);
    return new LocalJob(source, JobReader.read(source, inputs));
  }
}
