package dev.steppe.jobspec.job;

import dev.steppe.jobspec.job.ArtifactSource.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds what an artifact asks for that Steppe cannot do. */
final class ArtifactRefusals {
  private static final List<String> GIT_OPTIONS = List.of("ref", "depth", "sshkey");
  private static final List<String> S3_OPTIONS =
      List.of(
          "archive",
          "checksum",
          "filename",
          "region",
          "version",
          "aws_access_key_id",
          "aws_access_key_secret",
          "aws_access_token");
  private static final String SSH_URL =
      "(?s)ssh://(\\w[\\w.+-]*@)?(\\w[\\w.-]*|\\[[\\p{XDigit}:]+])(:\\d+)?/.+";

  private final ArtifactSource source;
  private final List<Refusal> found = new ArrayList<>();

  private ArtifactRefusals(ArtifactSource source) {
    this.source = source;
  }

  static List<Refusal> of(ArtifactSource source) {
    var refusals = new ArtifactRefusals(source);
    refusals.check();
    return refusals.found;
  }

  private void check() {
    String scheme = source.scheme();
    boolean unresolved = scheme.isEmpty() && source.url().startsWith("${");
    if (source.getter().isEmpty() && unresolved) {
      return;
    }
    boolean reachable =
        unresolved
            || Set.of("http", "https").contains(scheme)
            || (source.isGit() && Set.of("git", "ssh").contains(scheme))
            || (source.isS3() && Set.of("", "s3").contains(scheme));
    if (!reachable || !Set.of("git", "http", "s3").contains(source.getter())) {
      String kind = reachable ? source.getter() : scheme.isEmpty() ? "no URL" : scheme;
      refuse(
          "source",
          "uses %s, but this version of Steppe supports only HTTP, HTTPS, git and S3"
              .formatted(kind));
      return;
    }
    if (source.folder().contains("*") || List.of(source.folder().split("/", -1)).contains("..")) {
      refuse("source", "has a folder after // with * or .. in it");
    }
    if (source.isGit()) {
      git();
      return;
    }
    download();
    if (source.isS3()) {
      s3();
    }
  }

  private void git() {
    only(GIT_OPTIONS, "git");
    if (isSettled("depth") && !source.option("depth").matches("\\d{0,9}")) {
      refuse("options", "has a depth that is not a whole number");
    }
    if (source.option("ref").startsWith("-")) {
      refuse("options", "has a ref that starts with a dash");
    }
    if (source.artifact().mode().equals("file")) {
      refuse("mode", "is \"file\", which is not supported for git");
    }
    if (source.isSsh()) {
      ssh();
    } else if (!source.option("sshkey").isEmpty() && !source.scheme().isEmpty()) {
      refuse("options", "has sshkey, but its source does not use SSH");
    }
  }

  private void ssh() {
    if (!source.url().contains("${") && !source.url().matches(SSH_URL)) {
      refuse(
          "source",
          "must be like git@HOST:PATH or git::ssh://USER@HOST:PORT/PATH, with no password");
    }
    if (source.artifact().insecure()) {
      refuse("insecure", "is not supported for SSH, whose host keys are always checked");
    }
    if (!source.artifact().headers().isEmpty()) {
      refuse("headers", "is not supported for SSH");
    }
  }

  private void download() {
    if (!source.option("checksum").isEmpty()
        && isSettled("checksum")
        && source.checksum().isEmpty()) {
      refuse(
          "options",
          "has a checksum that is not md5:, sha1:, sha256: or sha512: with its whole digest");
    }
    if (!isSettled("archive") || source.fileName().endsWith("}")) {
      return;
    }
    String format = source.format();
    if (!format.isEmpty() && !ArtifactSource.FORMATS.contains(format)) {
      refuse(
          "source",
          "is a %s archive, but only %s are supported"
              .formatted(format, String.join(", ", ArtifactSource.FORMATS)));
    }
    if (source.isS3() && source.isS3Folder() && source.isOneFile()) {
      refuse("source", "is a folder, but its mode or options are those of one file");
    }
    if (!source.isS3()
        && format.isEmpty()
        && (source.artifact().mode().equals("dir") || !source.folder().isEmpty())) {
      refuse("source", "is asked for a folder, which over HTTP is supported only for an archive");
    }
  }

  private void s3() {
    only(S3_OPTIONS, "S3");
    if (!source.url().contains("${") && S3Location.of(source.url()).isEmpty()) {
      refuse(
          "source",
          "must be like s3::https://SERVER/BUCKET/KEY or BUCKET.s3.REGION.amazonaws.com/KEY");
    }
    if (isSettled("region")
        && !source.option("region").isEmpty()
        && !S3Location.isRegion(source.option("region"))) {
      refuse("options", "has a region that is not the name of one");
    }
    boolean hasId = !source.option("aws_access_key_id").isEmpty();
    if (hasId == source.option("aws_access_key_secret").isEmpty()
        || (!hasId && !source.option("aws_access_token").isEmpty())) {
      refuse(
          "options", "needs both aws_access_key_id and aws_access_key_secret, or no credentials");
    }
    if (!source.artifact().headers().isEmpty()) {
      refuse("headers", "is not supported for S3");
    }
  }

  private void only(List<String> known, String getter) {
    source.options().keySet().stream()
        .filter(name -> !known.contains(name))
        .forEach(name ->
            refuse(
                "options",
                "has %s, but for %s only %s are supported"
                    .formatted(name, getter, String.join(", ", known))));
  }

  private boolean isSettled(String option) {
    return !source.option(option).contains("${");
  }

  private void refuse(String component, String problem) {
    found.add(new Refusal(component, problem));
  }
}
