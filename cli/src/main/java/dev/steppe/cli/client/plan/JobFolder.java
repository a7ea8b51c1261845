package dev.steppe.cli.client.plan;

import dev.steppe.client.ClientException;
import dev.steppe.jobspec.hcl.source.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The job files in a folder and below it. */
final class JobFolder {
  private static final int MAX_DEPTH = 16;
  private static final Pattern JOB_FILE = Pattern.compile("(?i).*\\.nomad(\\.hcl|\\.json)?");
  private static final Pattern POSSIBLE_JOB_FILE = Pattern.compile("(?i).*\\.(nomad|hcl|json)");
  private static final Pattern DECLARES_JOB =
      Pattern.compile("(?m)^[ \\t]*job[ \\t]+[\"\\w]|\"(job|Job|TaskGroups)\"\\s*:\\s*[{\\[]");

  private JobFolder() {}

  /** Files that may hold a job, in order. Hidden files and folders are passed over. */
  static List<Path> candidates(Path folder) {
    if (!Files.isDirectory(folder)) {
      throw new ClientException("%s is not a folder.".formatted(folder));
    }
    try (Stream<Path> all = Files.walk(folder.resolve("."), MAX_DEPTH)) {
      return all.map(folder.resolve(".")::relativize)
          .filter(file ->
              IntStream.range(0, file.getNameCount())
                  .noneMatch(i -> file.getName(i).toString().startsWith(".")))
          .filter(file -> POSSIBLE_JOB_FILE.matcher(file.toString()).matches())
          .map(folder::resolve)
          .filter(Files::isRegularFile)
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException e) {
      throw new ClientException("Cannot list %s: %s".formatted(folder, e.getMessage()), e);
    }
  }

  /** Tells a job from a variable file, a policy or a saved plan that lies beside it. */
  static boolean holdsJob(Source file) {
    return JOB_FILE.matcher(file.name()).matches()
        || (DECLARES_JOB.matcher(file.text()).find()
            && !file.text().contains("\"SteppePlanFormat\""));
  }
}
