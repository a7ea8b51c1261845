package dev.steppe.ui.plan;

import dev.steppe.api.job.JobSource;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.jobspec.hcl.Inputs;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.job.JobFile;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.jobspec.text.SavedText;
import jakarta.servlet.http.HttpServletRequest;
import java.security.SecureRandom;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What the editor holds.
 *
 * @param variables the text of a variable file
 * @param flags {@code NAME=VALUE} pairs, as the job was last run with {@code -var}
 */
record EditorForm(String source, String variables, List<String> flags) {
  static final String JOB_FILE = "job";
  static final EditorForm EMPTY = new EditorForm("", "", List.of());

  static EditorForm from(HttpServletRequest form) {
    return new EditorForm(
        field(form, "source"),
        field(form, "variables"),
        fields(form, "flag").stream()
            .map(SavedText::clean)
            .filter(flag -> !flag.isBlank())
            .toList());
  }

  static EditorForm of(JobSource submission) {
    return new EditorForm(
        SavedText.clean(submission.source()),
        SavedText.clean(submission.variables()),
        submission.variableFlags().entrySet().stream()
            .map(flag -> flag.getKey() + "=" + flag.getValue())
            .toList());
  }

  /** This edit of {@code original}, made on {@code newer} instead. */
  EditorForm onTopOf(EditorForm original, EditorForm newer) {
    return new EditorForm(
        LineMerge.of(original.source, source, newer.source),
        LineMerge.of(original.variables, variables, newer.variables),
        // A flag that was edited comes last, and so wins.
        Stream.concat(
                newer.flags.stream()
                    .filter(flag -> flags.contains(flag) || !original.flags.contains(flag)),
                flags.stream().filter(flag -> !original.flags.contains(flag)))
            .distinct()
            .toList());
  }

  /** Evaluates the job as the server's parse route would: with no disk. */
  JobFile read() {
    // Before parsing, since a template would take the markers for its own text.
    if (conflictLine() > 0 || variables.lines().anyMatch(LineMerge.YOURS::equals)) {
      throw Refusal.invalid(
          "You both changed the same lines. Between each \"%s\" and \"%s\", keep what is right and remove the markers."
              .formatted(LineMerge.YOURS, LineMerge.THEIRS));
    }
    List<Source> files =
        variables.isBlank() ? List.of() : List.of(new Source("variables", variables));
    return JobReader.read(
        new Source(JOB_FILE, source),
        Inputs.of(new SecureRandom()).withVariableFiles(files).withFlags(flags));
  }

  /** Where the job's first conflict begins, or 0. */
  int conflictLine() {
    return source.lines().toList().indexOf(LineMerge.YOURS) + 1;
  }

  JobSource submission(JobFile file) {
    return new JobSource(source, file.format().wireName(), file.variableFlags(), file.variables());
  }

  // Spring would split a lone value at its commas.
  private static List<String> fields(HttpServletRequest form, String name) {
    String[] values = form.getParameterValues(name);
    return values == null ? List.of() : List.of(values);
  }

  private static String field(HttpServletRequest form, String name) {
    return SavedText.clean(Objects.requireNonNullElse(form.getParameter(name), ""));
  }

  // The text may hold secrets.
  @Override
  public String toString() {
    return "EditorForm";
  }
}
