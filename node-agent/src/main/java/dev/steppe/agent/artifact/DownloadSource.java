package dev.steppe.agent.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.jobspec.job.ArtifactSource;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * Where an artifact comes from.
 *
 * @param uri without a user and password, which are among the headers instead, unless it is for SSH
 * @param insecure whether any certificate is accepted
 */
record DownloadSource(URI uri, Map<String, String> headers, boolean insecure) {

  static DownloadSource of(ArtifactSource source, UnaryOperator<String> interpolate)
      throws InvalidArtifactException {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    try {
      var written = new URI(source.url().replace(" ", "%20"));
      if (source.isSsh()) {
        return new DownloadSource(written, Map.of(), false);
      }
      if (written.getUserInfo() != null) {
        String login = written.getUserInfo() + (written.getUserInfo().contains(":") ? "" : ":");
        headers.put(
            "Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
      }
      source
          .artifact()
          .headers()
          .forEach((name, value) -> headers.put(name, interpolate.apply(value)));
      for (var header : headers.entrySet()) {
        if (!header.getKey().matches("[!-9;-~]+")
            || header.getValue().chars().anyMatch(c -> c < ' ' && c != '\t')) {
          throw new InvalidArtifactException(
              "its header \"%s\" cannot be sent".formatted(header.getKey()));
        }
      }
      return new DownloadSource(
          new URI(written.toString().replaceFirst("//[^/?]*@", "//")),
          headers,
          source.artifact().insecure());
    } catch (URISyntaxException e) {
      throw new InvalidArtifactException("it is not a URL: " + e.getReason());
    }
  }
}
