package dev.steppe.jobspec.validate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.job.JobFile;
import dev.steppe.jobspec.job.TestJobs;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnsupportedFeaturesTest {

  @ParameterizedTest(name = "{2}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          task   | driver = 'exec'; config {; command = 'x'; pid_mode = 'host';} | config.pid_mode is "host"
          task   | driver = 'exec'; config {; command = 'x'; cap_add = ['chown'];} | config.cap_add is not supported
          task   | artifact { source = 'gcs::https://x/y' }     | source uses gcs
          task   | artifact { source = 'git::file:///x' }       | source uses file
          task   | artifact { source = 'http://x/y.tar.zst' }   | is a tar.zst archive
          task   | artifact { source = 'http://x/y?checksum=file:http://x/sums' } | options has a checksum that is not
          task   | artifact { source = 'github.com/x/y?sshkey=a' } | options has sshkey
          task   | identity { name = 'consul_default' }         | would log in to Consul
          task   | secret 's' {; provider = 'aws'; path = 'a';}   | supports only nomad, vault
          task   | driver = 'raw_exec'; config {; command = 'x'; oom_score_adj = 5;} | config.oom_score_adj is not supported
          group  | volume 'v' {; source = 'x'; attachment_mode = 'block-device';} | attachment_mode is "block-device"
          group  | consul { partition = 'x' }                   | consul.partition is "x"
          task   | driver = 'qemu'; config { image = 'x' }      | task["t"].driver is "qemu", but this version of Steppe supports only docker
          task   | driver = 'docker'; config {; image = 'x'; isolation = 'hyperv';} | config.isolation is not supported
          task   | resources {; network { mode = 'bridge' };}   | mode is supported only in the group's network
          task   | resources {; network { mode = 'cni/lan' };}  | mode is supported only in the group's network
          group  | network { hostname = 'a' }                   | hostname is supported only in a group's bridge network
          task   | driver = 'exec'; user = 'root'; config { command = 'x' } | user is root
          group  | network { mode = 'bridge' }; service {; port = 80; address_mode = 'alloc_ipv6';} | a bridge network has only IPv4
          group  | network { mode = 'bridge' }; service {; name = 'a'; port = 80; connect {; sidecar_service {}; sidecar_task { driver = 'qemu' };};} | sidecar_task.driver is "qemu"
          group  | network { mode = 'bridge' }; service {; name = 'a'; port = 80; connect {; sidecar_service {; proxy {; transparent_proxy {};};};};} | transparent_proxy is not supported
          job    | region = 'eu'                                | region is "eu"
          job    | multiregion {}                               | multiregion is not supported
          """)
  void aValidJobThatCannotRunYetIsRefusedByName(String where, String snippet, String message) {
    JobFile file = TestJobs.file(TestJobs.in(where, snippet));

    assertThat(JobValidator.validate(file).errors()).isEmpty();
    assertThat(Admission.check(file).errors())
        .singleElement()
        .extracting(Diagnostic::message)
        .asString()
        .startsWith("test.nomad.hcl:")
        .contains("Not supported yet", message);
  }

  @Test
  void whatRunsTodayIsAdmitted() {
    String job =
        TestJobs.text(
            "node_pool = 'edge'; meta { a = 1 }; spread { attribute = '${node.datacenter}' }; update {; canary = 1; auto_promote = true;}",
            "scaling { max = 3 }; disconnect { lost_after = '1m' }; ephemeral_disk { size = 500 }; network {; port 'a' { static = 80 };}",
            "driver = 'raw_exec'; config {; command = 'x'; work_dir = '/tmp'; oom_score_adj = 0;}; user = 'nobody'; leader = true; kill_signal = 'SIGTERM';"
                + "resources { cores = 1 }; lifecycle { hook = 'prestart' }; logs { max_files = 2 }; dispatch_payload { file = 'in' }");

    assertThat(Admission.check(TestJobs.file(job))).isEqualTo(new Findings(List.of(), List.of()));
    assertThat(Admission.check(TestJobs.file(TestJobs.resource("web.nomad.hcl"))))
        .isEqualTo(new Findings(List.of(), List.of()));
  }
}
