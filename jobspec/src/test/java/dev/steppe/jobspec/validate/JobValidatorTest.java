package dev.steppe.jobspec.validate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TestJobs;
import dev.steppe.jobspec.read.JobReader;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class JobValidatorTest {

  private static Findings validate(String where, String snippet) {
    return JobValidator.validate(TestJobs.file(TestJobs.in(where, snippet)));
  }

  static Stream<Arguments> cases() {
    return TestJobs.resource("validation-cases.txt")
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(line -> Arguments.of((Object[]) line.split(" \\| ", 3)));
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("cases")
  void eachRuleHolds(String where, String snippet, String expected) {
    List<Diagnostic> errors = validate(where, snippet).errors();

    if (expected.equals("valid")) {
      assertThat(errors).isEmpty();
    } else {
      assertThat(errors)
          .anyMatch(error -> error.detail().contains(expected))
          .allMatch(error -> error.range() != null);
    }
  }

  @Test
  void aMisspeltDriverKeyIsShownOnItsLine() {
    Findings findings =
        validate("task", "driver = 'raw_exec'; config {;  command = 'x';  arg = ['y'];}");

    assertThatThrownBy(findings::throwIfInvalid)
        .hasMessage(
            """
            test.nomad.hcl:9:3: Unsupported argument; group["g"].task["t"].config has no argument named "arg". Did you mean "args"?
              9 |   arg = ["y"]
                |   ^^^\
            """);
  }

  @Test
  void aSharedBlocksFaultIsShownOnceWhereItWasWritten() {
    assertThat(validate("job", "update { auto_promote = true }").errors())
        .singleElement()
        .satisfies(error -> assertThat(error.range().line()).isEqualTo(2));
    assertThat(validate("group", "restart { attempts = -1 }").errors()).hasSize(1);
  }

  @Test
  void aJobWithNoTextHasPathsButNoPlaces() {
    Job job =
        JobReader.read(
            "{\"TaskGroups\": [{\"Name\": \"g\", \"Count\": -1, \"Meta\": {\"a\": \"\\u0000\", \"b\": \"\\ud800\"}}]}");

    assertThat(JobValidator.validate(job).errors())
        .extracting(Diagnostic::message)
        .containsExactly(
            "Missing argument; id is required.",
            "Invalid job; group[\"g\"].count must be at least 0, not -1.",
            "Invalid job; group[\"g\"].meta has a NUL character or half a surrogate pair, which cannot be stored or given to a task.",
            "Missing argument; group[\"g\"].task is required.");
  }

  @Test
  void aLaunchedChildMayHaveALongerIdThanItsParent() {
    Job job = Copy.with(TestJobs.job("batch", ""), Job::id, "x".repeat(150));

    assertThat(JobValidator.validate(job).isValid()).isFalse();
    assertThat(JobValidator.validate(Copy.with(job, Job::parentId, "x")).isValid()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          task    | kill_timeout = 5                        | is 5ns; a bare number counts nanoseconds
          task    | resources { disk = 10 }                 | reserves nothing
          group   | network { mbits = 10 }                  | reserves nothing
          batch   | periodic { cron = '@daily' }            | cron is deprecated; write crons
          task    | logs { enabled = false }                | write logs.disabled
          group   | prevent_reschedule_on_lost = true       | write disconnect.replace = false
          group   | update {; max_parallel = 0; canary = 1;} | turns deployments off
          group   | consul { namespace = 'x' }              | consul.namespace has no effect
          group   | network {; dns { servers = ['10.0.0.1'] };} | dns has no effect on a raw_exec task
          group   | network { mode = 'bridge' }; task 'u' {; driver = 'docker'; config {; image = 'x'; ports = ['a'];};} | no effect in a group's own network
          service | provider = 'nomad'; enable_tag_override = true | has no effect
          """)
  void aWarningDoesNotStopAJob(String where, String snippet, String message) {
    Findings findings = validate(where, snippet);

    assertThat(findings.errors()).isEmpty();
    assertThat(findings.warnings())
        .singleElement()
        .extracting(Diagnostic::detail)
        .asString()
        .contains(message);
  }
}
