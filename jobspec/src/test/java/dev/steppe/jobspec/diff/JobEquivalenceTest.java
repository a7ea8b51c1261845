package dev.steppe.jobspec.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TestJobs;
import dev.steppe.jobspec.read.JobFormat;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.jobspec.render.JobJson;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class JobEquivalenceTest {

  @ParameterizedTest(name = "{0}: {2}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          order of datacenters | job   | datacenters = ['a', 'b'] | datacenters = ['b', 'a']
          order of groups      | job   | group 'a' {}; group 'b' {} | group 'b' {}; group 'a' {}
          order of tasks       | group | task 'a' {}; task 'b' {} | task 'b' {}; task 'a' {}
          order of tags        | service | tags = ['a', 'b'] | tags = ['b', 'a', 'a']
          order of constraints | job   | constraint { attribute = 'a' }; constraint { attribute = 'b' } | constraint { attribute = 'b' }; constraint { attribute = 'a' }
          order of affinities  | group | affinity { value = 'a' }; affinity { value = 'b' } | affinity { value = 'b' }; affinity { value = 'a' }
          order of services    | group | service { name = 'a' }; service { name = 'b' } | service { name = 'b' }; service { name = 'a' }
          order of checks      | service | check { type = 'tcp' }; check { type = 'http' } | check { type = 'http' }; check { type = 'tcp' }
          order of ports       | group | network {; port 'a' {}; port 'b' {};} | network {; port 'b' {}; port 'a' {};}
          order of templates   | task  | template { destination = 'a' }; template { destination = 'b' } | template { destination = 'b' }; template { destination = 'a' }
          order in config      | task  | driver = 'docker'; config { ports = ['a', 'b'] } | driver = 'docker'; config { ports = ['b', 'a'] }
          number or string     | task  | driver = 'raw_exec'; config { args = ['3600'] } | driver = 'raw_exec'; config { args = [3600] }
          number or string     | task  | driver = 'other'; config { a = '1' } | driver = 'other'; config { a = 1.0 }
          number or string     | task  | env { A = '1' } | env = { A = 1.0 }
          a driver's default   | task  | driver = 'raw_exec'; config {} | driver = 'raw_exec'; config {; oom_score_adj = 0; args = [];}
          block or list        | task  | driver = 'docker'; config {; mount { target = '/a' };} | driver = 'docker'; config { mounts = [{ target = '/a', type = 'volume' }] }
          a zero delay         | group | `` | shutdown_delay = '0s'
          a duration's unit    | task  | kill_timeout = '60s' | kill_timeout = '1m'
          defaults             | job   | `` | type = 'service'; priority = 50; datacenters = ['*']; node_pool = 'default'; region = 'global'; name = 'j'; update {}; meta {}
          defaults             | group | `` | count = 1; ephemeral_disk { size = 300 }; restart { attempts = 2 }; network { mode = 'host' }; disconnect {}; consul {}; migrate {}
          defaults             | task  | `` | resources {; cpu = 100; memory = 300;}; logs { max_files = 10 }; env {}; identity {}
          defaults             | service | `` | provider = 'consul'; address_mode = 'auto'; tags = []; weights { passing = 1 }
          defaults             | check | type = 'http' | type = 'HTTP'; method = 'GET'; protocol = 'http'
          a comment            | job   | `` | # nothing
          an operator's name   | job   | constraint { operator = '=' } | constraint { operator = 'is' }
          a shorthand          | job   | constraint { distinct_hosts = true } | constraint { operator = 'distinct_hosts' }
          a shorthand          | job   | constraint { regexp = 'a' } | constraint {; operator = 'regexp'; value = 'a';}
          an old spelling      | batch | periodic { cron = '@daily' } | periodic { crons = ['@daily'] }
          an old spelling      | group | max_client_disconnect = '1m' | disconnect { lost_after = '1m' }
          """)
  void spellingIsNoChange(String difference, String where, String one, String other) {
    Job a = TestJobs.job(where, one);
    Job b = TestJobs.job(where, other);

    assertThat(JobDiff.between(a, b).changes()).as(difference).isEmpty();
    assertThat(JobDiff.forGroup(a, b, "g")).isEmpty();
    assertThat(JobEquivalence.same(a, b)).isTrue();
    assertThat(JobEquivalence.digest(a)).isEqualTo(JobEquivalence.digest(b));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          task  | driver = 'raw_exec'; config { args = ['a', 'b'] } | driver = 'raw_exec'; config { args = ['b', 'a'] }
          task  | driver = 'raw_exec'; config { args = ['a'] }      | driver = 'raw_exec'; config { args = ['a', ''] }
          task  | driver = 'raw_exec'; config { args = ['a b'] }    | driver = 'raw_exec'; config { args = ['a', 'b'] }
          task  | driver = 'other'; config { a = ['x'] }            | driver = 'other'; config { a = { '0' = 'x' } }
          task  | ``                                                | env { A = '' }
          task  | env { A = '1' }                                   | env { A = '01' }
          task  | artifact { source = 'a' }; artifact { source = 'b' } | artifact { source = 'b' }; artifact { source = 'a' }
          task  | artifact { source = 'a' }                         | artifact {; source = 'a'; destination = '';}
          group | affinity { value = 'a' }                          | affinity { value = 'a' }; affinity { value = 'a' }
          group | ``                                                | count = 0
          """)
  void meaningIsAChange(String where, String one, String other) {
    Job a = TestJobs.job(where, one);
    Job b = TestJobs.job(where, other);

    assertThat(JobDiff.between(a, b).type()).isEqualTo(DiffType.EDITED);
    assertThat(JobEquivalence.same(a, b)).isFalse();
    assertThat(JobEquivalence.digest(a)).isNotEqualTo(JobEquivalence.digest(b));
  }

  @Test
  void whereASharedBlockIsWrittenIsNoChange() {
    String update = "update { max_parallel = 3 }; reschedule { delay = '1m' }";

    assertThat(JobEquivalence.same(TestJobs.job("job", update), TestJobs.job("group", update)))
        .isTrue();
  }

  @Test
  void theSubmitterAndTheServersStateAreNoPartOfAJob() {
    Job job = TestJobs.job("group", "scaling { max = 3 }");
    ObjectNode posted =
        JobJson.toNomad(job)
            .put("NomadTokenID", "token-b")
            .put("ConsulToken", "token-c")
            .put("VaultToken", "token-d")
            .put("Version", 7)
            .put("Status", "running")
            .put("Stable", true)
            .put("SubmitTime", 1L << 60)
            .put("JobModifyIndex", 547);
    ((ObjectNode) posted.at("/TaskGroups/0/Scaling"))
        .put("ID", "policy-id")
        .putObject("Target")
        .put("Group", "g");

    Job read = JobReader.read(posted);

    assertThat(read).isEqualTo(job);
    assertThat(JobJson.toNomad(read) + JobFormat.write(read)).doesNotContain("token-");
  }

  @Test
  void aListThatIsAbsentNullOrEmptyIsTheSame() {
    ObjectNode json = JobJson.toNomad(TestJobs.job("job", ""));
    Job absent = JobReader.read(json.deepCopy().without(List.of("Constraints", "Datacenters")));
    Job nulls = JobReader.read(json.deepCopy().putNull("Constraints").putNull("Datacenters"));
    json.putArray("Constraints");
    json.putArray("Datacenters");

    assertThat(JobReader.read(json)).isEqualTo(absent).isEqualTo(nulls);
  }
}
