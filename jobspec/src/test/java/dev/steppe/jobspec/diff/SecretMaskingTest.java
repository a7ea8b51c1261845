package dev.steppe.jobspec.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.job.Change;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TestJobs;
import dev.steppe.jobspec.read.JobReader;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretMaskingTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          task    | env { DB_PASSWORD = '%s' }
          task    | env { DATABASE_URL = 'postgres://app:%s@db/app' }
          job     | meta { apiKey = '%s' }
          service | meta { token = '%s' }
          check   | type = 'http'; header { Authorization = ['Bearer %s'] }
          task    | driver = 'docker'; config {; image = 'x'; auth { password = '%s' };}
          task    | driver = 'other'; config { credentials = { user = '%s' } }
          task    | driver = 'raw_exec'; config { args = ['--token=%s'] }
          task    | driver = 'raw_exec'; config { args = ['-v', '--password', '%s'] }
          task    | artifact {; source = 'x'; options { aws_access_key_secret = '%s' };}
          task    | artifact { source = 'https://me:%s@example.com/x' }
          task    | env { DB = 'jdbc:postgresql://db/app?password=%s' }
          task    | env { JAVA_OPTS = '-Xmx1g -Ddb.password=%s' }
          task    | template {; destination = 'x'; data = 'DB_PASSWORD=%s';}
          task    | driver = 'raw_exec'; config { args = ['-c', 'login --token %s && run'] }
          check   | type = 'http'; path = '/health?token=%s'
          group   | volume 'v' {; mount_options { mount_flags = ['%s'] };}
          """)
  void aSecretShowsAsChangedButNeverItsValue(String where, String snippet) {
    Job before = TestJobs.job(where, snippet.formatted("hunter2"));
    Job after = TestJobs.job(where, snippet.formatted("hunter3"));

    JobDiff diff = JobDiff.between(before, after);

    assertThat(diff.changes())
        .singleElement()
        .extracting(Change::kind)
        .isEqualTo(Change.Kind.EDITED);
    assertThat(
            List.of(
                diff,
                JobDiff.between(null, after),
                JobDiff.forGroup(before, after, "g"),
                SecretMasking.mask(before),
                SecretMasking.mask(after, after)))
        .allSatisfy(shown ->
            assertThat(shown.toString())
                .contains(SecretMasking.MASK)
                .doesNotContain("hunter", SecretMasking.CHANGED));
    assertThat(SecretMasking.mask(after, before).toString())
        .contains(SecretMasking.CHANGED)
        .doesNotContain("hunter");
  }

  @Test
  void aJobWithNoSecretsIsShownAsItIs() {
    Job job = JobReader.read(TestJobs.resource("web.nomad.hcl"));

    assertThat(SecretMasking.mask(job)).isEqualTo(job);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PASSWORD",
        "PGPASSWORD",
        "db_pass",
        "X-Api-Key",
        "apiKey",
        "SECRET_KEY_BASE",
        "GITHUB_TOKEN",
        "Cookie",
        "SENTRY_DSN",
        "basic.auth"
      })
  void namesThatSuggestASecret(String name) {
    assertThat(SecretMasking.suggestsSecret(name)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "RELEASE",
        "PORT",
        "AUTHOR",
        "KEYBOARD",
        "monkey",
        "BYPASS_CACHE",
        "PATH",
        "passing"
      })
  void namesThatDoNot(String name) {
    assertThat(SecretMasking.suggestsSecret(name)).isFalse();
  }
}
