package dev.steppe.jobspec.validate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.job.TestJobs;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DriverAndNetworkRulesTest {
  @ParameterizedTest(name = "{2}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          | driver = 'java'; config { args = ['a'] } | jar_path is required, unless class is set
          | driver = 'java'; user = 'root'; config { class = 'A' } | a java task runs without privileges
          | driver = 'podman'; config { image = 'oci-archive:local/a.tar' } | image must name an image in a registry
          | driver = 'podman'; config {; image = 'a'; shm_size = 'lots';} | shm_size must be a size
          | driver = 'podman'; config {; image = 'a'; memory_swap = '999999999999999999g';} | memory_swap must be a size
          | driver = 'podman'; config {; image = 'a'; devices = ['fuse'];} | devices must hold PATH
          | driver = 'podman'; config {; image = 'a'; ports = ['web'];} | ports names "web", which is no port
          | driver = 'podman'; config {; image = 'a'; network_mode = 'task:b';} | network_mode must be left out
          | driver = 'podman'; config {; image = 'a'; logging { options = [{ path = '/x' }] };} | logging must have no option but
          network { mode = 'bridge' } | driver = 'podman'; config {; image = 'a'; ipv4_address = '10.0.0.2';} | ipv4_address cannot be set
          network { mode = 'cni/a' } | driver = 'docker'; config {; image = 'a'; mac_address = '2:0:0:0:0:1';} | mac_address cannot be set
          network { mode = 'cni/../a' } | | mode must name a network after cni/
          network {; mode = 'cni/a'; cni { args = { A = 'b=c' } };} | | no name or value may contain
          network {; mode = 'cni/a'; cni { args = { NOMAD_JOB_ID = 'b' } };} | | which the node sets itself
          network {; mode = 'bridge'; cni { args = { IP = '10.0.0.2' } };} | | can set an address only in
          """)
  void aMistakeIsNamed(String group, String task, String message) {
    assertThat(check(group, task).errors())
        .extracting(Diagnostic::message)
        .anyMatch(error -> error.contains(message));
  }

  @ParameterizedTest(name = "{2}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          | driver = 'java'; config {; jar_path = 'a.jar'; class_path = 'lib';} | class_path has no effect without class
          count = 2; network {; mode = 'cni/a'; cni { args = { IP = '10.0.0.2' } };} | | the same IP
          network {; mode = 'bridge'; cni { args = { A = 'b' } };} | | args has no effect
          """)
  void whatHasNoEffectIsWarnedOf(String group, String task, String message) {
    Findings findings = check(group, task);

    assertThat(findings.errors()).isEmpty();
    assertThat(findings.warnings())
        .extracting(Diagnostic::message)
        .singleElement()
        .asString()
        .contains(message);
  }

  private static Findings check(String group, String task) {
    return Admission.check(
        TestJobs.file(
            TestJobs.text(
                "",
                Objects.toString(group, ""),
                Objects.toString(task, "driver = 'exec'; config { command = 'x' }"))));
  }
}
