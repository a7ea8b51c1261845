package dev.steppe.core.periodic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Limits;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.jobspec.validate.JobValidator;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ChildJobsTest {

  private static final Instant NOW = Instant.ofEpochSecond(1_798_193_143);
  private static final UUID SALT = UUID.fromString("00c2e8de-0000-4000-8000-000000000000");
  private static final String PERIODIC =
      """
      periodic {
        crons     = ["0 18 * * *", "0 12 * * *"]
        time_zone = "Europe/Berlin"
      }
      """;
  private static final String PARAMETERIZED =
      """
      parameterized {
        payload       = "required"
        meta_required = ["customer"]
        meta_optional = ["format"]
      }
      """;

  @Test
  void theNextLaunchIsTheEarliestOfAllExpressionsInTheJobsZone() {
    assertThat(PeriodicSchedule.next(report(PERIODIC), NOW))
        .contains(Instant.parse("2026-12-25T11:00:00Z"));
  }

  @Test
  void aStoppedJobDoesNotLaunch() {
    assertThat(PeriodicSchedule.next(Copy.with(report(PERIODIC), Job::stop, true), NOW)).isEmpty();
  }

  @Test
  void aLaunchIsAnOrdinaryJobNamedAfterItsTime() {
    Job child = PeriodicSchedule.child(report(PERIODIC), NOW);

    assertThat(child.id()).isEqualTo("report/periodic-1798193143").isEqualTo(child.name());
    assertThat(child.parentId()).isEqualTo("report");
    assertThat(child.isParent()).isFalse();
  }

  @Test
  void aDispatchCarriesItsPayloadMetaPrefixAndPriority() {
    var dispatch = new Dispatch("aGk=", Map.of("customer", "acme"), "acme", 70);

    Job child = dispatch.child(report(PARAMETERIZED), NOW, SALT);

    assertThat(child.id()).isEqualTo("report/dispatch-acme-1798193143-00c2e8de");
    assertThat(child.meta()).isEqualTo(Map.of("customer", "acme", "format", "pdf"));
    assertThat(child.payload()).isEqualTo("aGk=");
    assertThat(child.priority()).isEqualTo(70);
    assertThat(child.isParent()).isFalse();
  }

  @Test
  void aJobThatIsBothLaunchesOnlyOnceDispatched() {
    Job parent = report(PERIODIC + PARAMETERIZED);
    Job child = new Dispatch("aGk=", Map.of("customer", "acme"), "", 0).child(parent, NOW, SALT);

    assertThat(PeriodicSchedule.next(parent, NOW)).isEmpty();
    assertThat(PeriodicSchedule.next(child, NOW)).isPresent();
    assertThat(PeriodicSchedule.child(child, NOW).id())
        .isEqualTo("report/dispatch-1798193143-00c2e8de/periodic-1798193143");
  }

  @Test
  void aRefusalNamesEveryProblem() {
    var dispatch = new Dispatch("", Map.of("colour", "red"), "a b", 101);

    assertThatThrownBy(() -> dispatch.child(report(PARAMETERIZED), NOW, SALT))
        .isInstanceOf(DispatchRefusedException.class)
        .hasMessageContainingAll("requires a payload", "[customer]", "[colour]", "101", "prefix");
  }

  @Test
  void aDispatchCannotMakeAJobThatValidationWouldRefuse() {
    Job parent =
        Copy.with(report(PERIODIC + PARAMETERIZED), Job::id, "r".repeat(Limits.NAME_LENGTH));
    var longest = new Dispatch("aGk=", Map.of("customer", "acme"), "p".repeat(64), 0);
    assertThat(
            JobValidator.validate(PeriodicSchedule.child(longest.child(parent, NOW, SALT), NOW))
                .errors())
        .isEmpty();

    for (String prefix : List.of("p".repeat(65), "a/../b", "a\\b", "a\u0085")) {
      assertThatThrownBy(
              () -> Copy.with(longest, Dispatch::idPrefix, prefix).child(parent, NOW, SALT))
          .hasMessageContaining("ID prefix");
    }
    assertThatThrownBy(
            () -> new Dispatch("aGk=", Map.of("customer", "a\0"), "", 0).child(parent, NOW, SALT))
        .hasMessageContainingAll("customer", "NUL");
  }

  @Test
  void aPayloadMayHaveSixteenKibibytes() {
    Job parent = report(PARAMETERIZED);

    assertThat(withPayloadOf(16_384).child(parent, NOW, SALT).dispatched()).isTrue();
    assertThatThrownBy(() -> withPayloadOf(16_385).child(parent, NOW, SALT))
        .hasMessage("The payload has 16385 bytes; the limit is 16384");
  }

  @Test
  void onlyAParameterizedJobCanBeDispatched() {
    assertThatThrownBy(() -> withPayloadOf(1).child(report(PERIODIC), NOW, SALT))
        .hasMessage("Job \"report\" is not parameterized");
  }

  private static Dispatch withPayloadOf(int bytes) {
    return new Dispatch(
        Base64.getEncoder().encodeToString(new byte[bytes]), Map.of("customer", "acme"), "", 0);
  }

  private static Job report(String blocks) {
    return JobReader.read(
        """
        job "report" {
          type = "batch"
          meta { format = "pdf" }
          %s
          task "render" {
            driver = "raw_exec"
            config { command = "/bin/render" }
          }
        }
        """
            .formatted(blocks));
  }
}
