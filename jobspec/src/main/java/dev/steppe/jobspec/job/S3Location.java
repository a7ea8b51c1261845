package dev.steppe.jobspec.job;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where an S3 source points.
 *
 * @param server the scheme, host and port, without a bucket's name
 * @param key as the URL spells it; it may be empty, or the start of several keys
 * @param region the one in an address of Amazon's, or empty
 */
public record S3Location(String server, String bucket, String key, String region) {
  private static final Pattern URL =
      Pattern.compile("(?i)(?:(https?|s3)://)?([^/@]+)(?:/(.*))?", Pattern.DOTALL);
  private static final Pattern AMAZON =
      Pattern.compile(
          "(?:([a-z0-9][a-z0-9.-]*)\\.)?s3(?:[.-]([a-z]{2}(?:-[a-z]+)+-\\d+))?\\.amazonaws\\.com");
  private static final Pattern BUCKET = Pattern.compile("\\w[\\w.-]*");

  /** Empty if the URL names no server and bucket. */
  public static Optional<S3Location> of(String url) {
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String scheme = "http".equalsIgnoreCase(parts.group(1)) ? "http://" : "https://";
    String host = parts.group(2);
    String path = Objects.toString(parts.group(3), "");
    String region = "";
    Matcher amazon = AMAZON.matcher(host);
    if (amazon.matches()) {
      region = Objects.toString(amazon.group(2), "");
      path = amazon.group(1) == null ? path : amazon.group(1) + "/" + path;
      host = "s3." + (region.isEmpty() ? "" : region + ".") + "amazonaws.com";
    } else if (!url.matches("(?is)https?://.*")) {
      // As in s3://BUCKET/KEY, where the bucket's name would be taken for a server's.
      return Optional.empty();
    }
    String[] names = path.split("/", 2);
    return Optional.of(
            new S3Location(scheme + host, names[0], names.length == 1 ? "" : names[1], region))
        .filter(found -> BUCKET.matcher(found.bucket()).matches());
  }

  /** Whether a source that names no getter is one of Amazon's addresses, which need no scheme. */
  static boolean isBare(String url) {
    return url.matches("[^/:]*\\.amazonaws\\.com/.*");
  }

  public boolean isAmazonOverTls() {
    return server.startsWith("https://")
        && AMAZON.matcher(server.substring("https://".length())).matches();
  }

  public static boolean isRegion(String name) {
    return name.matches("[\\w-]+");
  }
}
