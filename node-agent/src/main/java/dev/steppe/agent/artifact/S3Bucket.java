package dev.steppe.agent.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.steppe.jobspec.job.ArtifactSource;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.S3Location;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.springframework.util.unit.DataSize;

/**
 * Fetches an S3 source: one object, or all under a prefix. The node's limits hold for the whole.
 */
final class S3Bucket {
  private static final String USUAL_REGION = "us-east-1";
  private static final DataSize MAX_LISTING = DataSize.ofMegabytes(16);

  private record Page(List<String> keys, String next) {}

  private final ArtifactSource source;
  private final ArtifactSettings settings;
  private final String bucketUrl;
  private final String key;
  private final S3Signer signer;
  private final long deadline;

  S3Bucket(ArtifactSource source, ArtifactSettings settings) {
    this.source = source;
    this.settings = settings;
    S3Location location = S3Location.of(source.url()).orElseThrow(IllegalArgumentException::new);
    String region =
        Stream.of(source.option("region"), location.region(), USUAL_REGION)
            .filter(named -> !named.isEmpty())
            .findFirst()
            .orElseThrow();
    if (!S3Location.isRegion(region)) {
      throw new IllegalArgumentException("It becomes part of a host's name");
    }
    // Java leaves a usual port out of the Host header, which is signed.
    String server =
        location.isAmazonOverTls()
            ? "https://s3.%s.amazonaws.com".formatted(region)
            : location.server().replaceFirst("^(http://.*):80$|^(https://.*):443$", "$1$2");
    bucketUrl = server + "/" + S3Signer.encoded(location.bucket());
    key = URLDecoder.decode(location.key().replace("+", "%2B"), UTF_8);
    signer = signer(location, region);
    deadline = System.nanoTime() + settings.timeout().toNanos();
  }

  private S3Signer signer(S3Location location, String region) {
    S3Settings node = settings.s3();
    boolean lent =
        source.option("aws_access_key_id").isEmpty()
            && node.areFor(location)
            && !source.artifact().insecure();
    return lent
        ? new S3Signer(node.accessKeyId(), node.secretAccessKey(), node.sessionToken(), region)
        : new S3Signer(
            source.option("aws_access_key_id"),
            source.option("aws_access_key_secret"),
            source.option("aws_access_token"),
            region);
  }

  /** Says false if the source is to be taken for a folder instead. */
  boolean fetchObject(Path file) throws IOException, InterruptedException {
    if (source.isS3Folder()) {
      return false;
    }
    String version = source.option("version");
    try {
      get(
          key,
          version.isEmpty() ? Map.of() : Map.of("versionId", version),
          file,
          settings.maxSize());
      return true;
    } catch (StatusException e) {
      if (e.isNotFound() && !source.isOneFile()) {
        return false;
      }
      throw e;
    }
  }

  /** Each object passes through {@code file}. */
  void fetchFolder(Path file, Destination destination) throws IOException, InterruptedException {
    String prefix = key.isEmpty() || key.endsWith("/") ? key : key + "/";
    boolean found = false;
    String next = "";
    do {
      Page page = list(prefix, next, file);
      for (String object : page.keys()) {
        found = true;
        install(object, prefix, file, destination);
      }
      next = page.next();
    } while (!next.isEmpty());
    if (!found) {
      throw new IOException("the bucket has no such object or folder");
    }
  }

  private void install(String object, String prefix, Path file, Destination destination)
      throws IOException, InterruptedException {
    if (!object.startsWith(prefix)) {
      throw Destination.invalid(object, "is not in the folder that was asked for");
    }
    String name = object.substring(prefix.length());
    if (object.endsWith("/")) {
      destination.folder(name);
    } else if (destination.wants(name)) {
      get(object, Map.of(), file, settings.maxSize());
      try (InputStream content = Files.newInputStream(file)) {
        destination.file(name, Archives.LONE_FILE, content);
      }
    }
  }

  private Page list(String prefix, String from, Path file)
      throws IOException, InterruptedException {
    Map<String, String> query = new TreeMap<>(Map.of("list-type", "2", "prefix", prefix));
    if (!from.isEmpty()) {
      query.put("continuation-token", from);
    }
    get("", query, file, MAX_LISTING);
    XMLInputFactory parsers = XMLInputFactory.newDefaultFactory();
    parsers.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    List<String> keys = new ArrayList<>();
    String next = "";
    try (InputStream listing = Files.newInputStream(file)) {
      XMLStreamReader xml = parsers.createXMLStreamReader(listing);
      while (xml.hasNext()) {
        String element = xml.next() == XMLStreamReader.START_ELEMENT ? xml.getLocalName() : "";
        if (element.equals("Key")) {
          keys.add(xml.getElementText());
        } else if (element.equals("NextContinuationToken")) {
          next = xml.getElementText();
        }
      }
    } catch (XMLStreamException e) {
      throw new IOException("the server's answer is no list of objects", e);
    }
    return new Page(keys, next);
  }

  private void get(String object, Map<String, String> sortedQuery, Path file, DataSize most)
      throws IOException, InterruptedException {
    Duration left = Duration.ofNanos(deadline - System.nanoTime());
    if (!left.isPositive()) {
      throw new IOException("it took longer than the node's limit");
    }
    String query =
        sortedQuery.entrySet().stream()
            .map(pair -> pair.getKey() + "=" + S3Signer.encoded(pair.getValue()))
            .collect(joining("&"));
    URI uri =
        URI.create(
            bucketUrl
                + "/"
                + S3Signer.encoded(object).replace("%2F", "/")
                + (query.isEmpty() ? "" : "?" + query));
    Files.deleteIfExists(file);
    HttpDownload.fetch(
        new DownloadSource(uri, signer.headers(uri, Instant.now()), source.artifact().insecure()),
        file,
        Copy.with(
            Copy.with(settings, ArtifactSettings::timeout, left), ArtifactSettings::maxSize, most));
  }
}
