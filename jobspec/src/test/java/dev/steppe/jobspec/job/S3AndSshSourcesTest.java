package dev.steppe.jobspec.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.diff.JobDiff;
import dev.steppe.jobspec.diff.SecretMasking;
import dev.steppe.jobspec.feature.JobFeatures;
import dev.steppe.jobspec.schema.Defaults;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class S3AndSshSourcesTest {
  @ParameterizedTest
  @CsvSource({
    "s3::https://s3.amazonaws.com/b/k/f,                https://s3.amazonaws.com,           '',            true",
    "s3::https://s3-eu-west-1.amazonaws.com/b/k/f,      https://s3.eu-west-1.amazonaws.com, eu-west-1,     true",
    "b.s3.amazonaws.com/k/f,                            https://s3.amazonaws.com,           '',            true",
    "b.s3.us-gov-west-1.amazonaws.com/k/f?version=2,    https://s3.us-gov-west-1.amazonaws.com, us-gov-west-1, true",
    "s3://b.s3-eu-west-1.amazonaws.com/k/f,             https://s3.eu-west-1.amazonaws.com, eu-west-1,     true",
    "s3::http://s3.amazonaws.com/b/k/f,                 http://s3.amazonaws.com,            '',            false",
    "s3::https://s3.amazonaws.com.test/b/k/f,           https://s3.amazonaws.com.test,      '',            false",
    "s3::http://127.0.0.1:9000/b/k/f,                   http://127.0.0.1:9000,              '',            false"
  })
  void everySpellingOfAnS3AddressIsRead(
      String written, String server, String region, boolean amazon) {
    ArtifactSource source = source(written);

    assertThat(source.isS3()).isTrue();
    assertThat(source.refusals()).isEmpty();
    assertThat(S3Location.of(source.url())).contains(new S3Location(server, "b", "k/f", region));
    assertThat(S3Location.of(source.url()).orElseThrow().isAmazonOverTls()).isEqualTo(amazon);
  }

  @ParameterizedTest
  @CsvSource({
    "git@h.test:o/r.git//sub?ref=v1,      ssh://git@h.test/o/r.git,  sub",
    "git::git@h.test:/srv/r,              ssh://git@h.test/srv/r,    ''",
    "git::ssh://me@h.test:2222/r//a/b,    ssh://me@h.test:2222/r,    a/b"
  })
  void everySpellingOfAnSshAddressIsRead(String written, String url, String folder) {
    ArtifactSource source = source(written);

    assertThat(source.isSsh()).isTrue();
    assertThat(source.refusals()).isEmpty();
    assertThat(List.of(source.url(), source.folder())).containsExactly(url, folder);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          source = 'git@h.test:r?sshkey=HIDDEN'
          source = 'git@h.test:r'; options { sshkey = 'HIDDEN' }
          source = 's3::https://h.test/b/k?aws_access_key_id=i&aws_access_key_secret=HIDDEN&aws_access_token=HIDDEN'
          source = 's3::https://h.test/b/k'; options {; aws_access_key_secret = 'HIDDEN'; aws_access_token = 'HIDDEN';}
          """)
  void noDiffShowsAKey(String artifact) {
    Job before = TestJobs.file(TestJobs.in("task", "artifact {;" + artifact + ";}")).job();
    Job after =
        TestJobs.file(
                TestJobs.in("task", "artifact {;" + artifact.replace("HIDDEN", "HIDDEN2") + ";}"))
            .job();

    assertThat(JobDiff.between(before, after).changes()).isNotEmpty();
    assertThat(JobDiff.between(before, after).toString()).doesNotContain("HIDDEN");
    assertThat(SecretMasking.mask(after).toString()).doesNotContain("HIDDEN");
  }

  @ParameterizedTest
  @CsvSource({"s3::https://h.test/b/k, artifact.s3", "git@h.test:r, artifact.ssh"})
  void anOlderAgentIsNotGivenThem(String written, String feature) {
    Job job = TestJobs.file(TestJobs.in("task", "artifact { source = '" + written + "' }")).job();

    assertThat(JobFeatures.neededBy(job)).containsExactly(feature);
    assertThat(JobFeatures.announced()).contains(feature);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          s3://bucket/key                            | must be like s3::https://SERVER/BUCKET/KEY
          s3::https://h.test/b/k?aws_profile=a       | has aws_profile
          s3::https://h.test/b/k?aws_access_key_id=a | needs both
          s3::https://h.test/b/k/?version=1          | is a folder
          git::ssh://me:word@h.test/r                | with no password
          git::ssh://-oProxyCommand=x/r              | must be like git@HOST:PATH
          """)
  void aMistakeIsNamed(String written, String problem) {
    assertThat(source(written).refusals())
        .extracting(ArtifactSource.Refusal::problem)
        .singleElement()
        .asString()
        .contains(problem);
  }

  private static ArtifactSource source(String written) {
    return ArtifactSource.of(
        Copy.with(Defaults.of(Artifact.class), Artifact::source, written),
        UnaryOperator.identity());
  }
}
