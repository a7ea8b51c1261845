package dev.steppe.jobspec.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An artifact's source and options, read as Nomad reads them: {@code git::URL//folder?ref=v1}.
 *
 * @param getter {@code git}, {@code http}, {@code s3}, or what else the source names; empty if it
 *     is not known until the references in it are resolved
 * @param url without the getter, the folder and the options
 * @param folder the part of a repository or archive that is wanted, or empty for all of it
 */
public record ArtifactSource(
    String getter, String url, String folder, Map<String, String> options, Artifact artifact) {

  /** Something that cannot be done, and the component of {@link Artifact} that asks for it. */
  public record Refusal(String component, String problem) {}

  /** The digest that a download must have, in lower-case hexadecimal. */
  public record Checksum(String algorithm, String digest) {}

  private static final Pattern FORCED = Pattern.compile("([a-zA-Z0-9]+)::(.*)", Pattern.DOTALL);
  private static final Pattern SCHEME =
      Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*)://.*", Pattern.DOTALL);
  private static final Pattern FORGE =
      Pattern.compile("((?:github|gitlab)\\.com/[^/]+/[^/]+?)(?:\\.git)?(?:/+(.*))?");
  private static final Pattern SCP = Pattern.compile("([\\w.+-]+@[^:/@]+):/?(.*)", Pattern.DOTALL);
  private static final Pattern DIGEST =
      Pattern.compile("(?:(md5|sha1|sha256|sha512):)?(\\p{XDigit}+)");
  private static final Map<Integer, String> ALGORITHMS =
      Map.of(32, "md5", 40, "sha1", 64, "sha256", 128, "sha512");
  private static final Set<String> HTTP_OPTIONS = Set.of("archive", "checksum", "filename");
  static final List<String> FORMATS =
      List.of("tar.gz", "tar.bz2", "tar.xz", "tgz", "tbz2", "txz", "tar", "zip", "gz", "bz2", "xz");
  private static final List<String> OTHER_FORMATS = List.of("tar.zst", "tzst", "zst");

  public ArtifactSource {
    options = Copy.ordered(options);
  }

  public static ArtifactSource of(Artifact artifact, UnaryOperator<String> interpolate) {
    String text = interpolate.apply(artifact.source()).strip();
    Matcher forced = FORCED.matcher(text);
    String getter = forced.matches() ? forced.group(1) : "";
    List<String> parts = List.of((forced.matches() ? forced.group(2) : text).split("\\?", 2));
    String url = parts.getFirst();
    Matcher scp = SCP.matcher(url);
    if (scp.matches()) {
      getter = getter.isEmpty() ? "git" : getter;
      url = "ssh://" + scp.group(1) + "/" + scp.group(2);
    } else if (getter.isEmpty() && S3Location.isBare(url)) {
      getter = "s3";
    }
    String folder = "";
    Matcher forge = FORGE.matcher(url);
    int split = url.indexOf("//", url.contains("://") ? url.indexOf("://") + "://".length() : 0);
    if (forge.matches()) {
      getter = getter.isEmpty() ? "git" : getter;
      folder = Objects.requireNonNullElse(forge.group(2), "");
      url = "https://" + forge.group(1) + ".git";
    } else if (split >= 0) {
      folder = url.substring(split + "//".length());
      url = url.substring(0, split);
    }
    getter = (getter.isEmpty() ? schemeOf(url) : getter).replace("https", "http");
    String query = parts.size() == 1 ? "" : parts.getLast();
    return new ArtifactSource(getter, url, folder, Map.of(), artifact)
        .withOptions(query, interpolate);
  }

  /** Takes its options from the query and the block. What HTTP does not know stays in the URL. */
  private ArtifactSource withOptions(String written, UnaryOperator<String> interpolate) {
    Map<String, String> options = new TreeMap<>();
    List<String> query = new ArrayList<>();
    for (String pair : written.isEmpty() ? new String[0] : written.split("&", -1)) {
      String[] sides = pair.split("=", 2);
      if (isGit() || isS3() || HTTP_OPTIONS.contains(sides[0])) {
        // A key is in base64, where a plus is no space.
        boolean isKey = sides[0].equals("sshkey") || sides[0].startsWith("aws_");
        String value = sides.length == 1 ? "" : sides[1];
        options.put(sides[0], decoded(isKey ? value.replace("+", "%2B") : value));
      } else {
        query.add(pair);
      }
    }
    for (var option : artifact.options().entrySet()) {
      String value = interpolate.apply(option.getValue());
      if (getter.equals("http") && !HTTP_OPTIONS.contains(option.getKey())) {
        query.add(
            URLEncoder.encode(option.getKey(), UTF_8) + "=" + URLEncoder.encode(value, UTF_8));
      } else {
        options.put(option.getKey(), value);
      }
    }
    return new ArtifactSource(
        getter,
        query.isEmpty() ? url : url + "?" + String.join("&", query),
        folder,
        options,
        artifact);
  }

  public boolean isGit() {
    return getter.equals("git");
  }

  public boolean isSsh() {
    return isGit() && scheme().equals("ssh");
  }

  public boolean isS3() {
    return getter.equals("s3");
  }

  /** Whether an S3 source can only mean all the objects under a prefix. */
  public boolean isS3Folder() {
    boolean whole = S3Location.of(url).filter(location -> location.key().isEmpty()).isPresent();
    return whole
        || url.endsWith("/")
        || (format().isEmpty() && (artifact.mode().equals("dir") || !folder.isEmpty()));
  }

  /** Whether its mode or an option makes sense only for a single download. */
  public boolean isOneFile() {
    return artifact.mode().equals("file")
        || !format().isEmpty()
        || Stream.of("checksum", "filename", "version").anyMatch(name -> !option(name).isEmpty());
  }

  String scheme() {
    return schemeOf(url);
  }

  public String option(String name) {
    return options.getOrDefault(name, "");
  }

  /** The URL without its password and query, either of which may be a secret. */
  public String shown() {
    return url.replaceFirst("(?s)\\?.*", "").replaceFirst("//[^/]*@", "//");
  }

  /** The last part of the URL's path. */
  public String fileName() {
    return decoded(
        shown().replaceFirst("^[^/]*//[^/]*", "").replaceFirst(".*/", "").replace("+", "%2B"));
  }

  /** How the download is packed, such as {@code tar.gz}, or empty if it is kept as it is. */
  public String format() {
    String given = option("archive");
    if (Set.of("false", "0").contains(given)) {
      return "";
    }
    return given.isEmpty()
        ? Stream.concat(OTHER_FORMATS.stream(), FORMATS.stream())
            .filter(format -> fileName().endsWith("." + format))
            .findFirst()
            .orElse("")
        : given;
  }

  /** Empty if there is none, or it is not one. */
  public Optional<Checksum> checksum() {
    Matcher written = DIGEST.matcher(option("checksum").strip().toLowerCase(Locale.ROOT));
    return written.matches()
        ? Optional.ofNullable(ALGORITHMS.get(written.group(2).length()))
            .filter(algorithm -> written.group(1) == null || written.group(1).equals(algorithm))
            .map(algorithm -> new Checksum(algorithm, written.group(2)))
        : Optional.empty();
  }

  /** What it asks for that Steppe cannot do. What a reference may yet change is not judged. */
  public List<Refusal> refusals() {
    return ArtifactRefusals.of(this);
  }

  private static String schemeOf(String url) {
    Matcher scheme = SCHEME.matcher(url);
    return scheme.matches() ? scheme.group(1).toLowerCase(Locale.ROOT) : "";
  }

  private static String decoded(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      return text;
    }
  }
}
