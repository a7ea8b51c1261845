package dev.steppe.agent.artifact;

import dev.steppe.jobspec.job.S3Location;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The node's own S3 credentials, under {@code steppe.agent.artifact.s3}. There is no other source:
 * no variable, profile or metadata service is asked.
 *
 * @param endpoint the one server that they are for; Amazon's if empty
 */
public record S3Settings(
    @DefaultValue("") String endpoint,
    @DefaultValue("") String accessKeyId,
    @DefaultValue("") String secretAccessKey,
    @DefaultValue("") String sessionToken) {

  public S3Settings {
    if (accessKeyId.isEmpty() != secretAccessKey.isEmpty()) {
      throw new IllegalArgumentException(
          "artifact.s3.access-key-id and secret-access-key go together");
    }
    if (!endpoint.matches("(https?://[^/@?]+/?)?")) {
      throw new IllegalArgumentException(
          "artifact.s3.endpoint must be like https://s3.example.com:9000");
    }
  }

  /** A job names the server, so without this it could have them sent to one of its own. */
  boolean areFor(S3Location location) {
    return !accessKeyId.isEmpty()
        && (endpoint.isEmpty()
            ? location.isAmazonOverTls()
            : endpoint.replaceFirst("/$", "").equalsIgnoreCase(location.server()));
  }

  @Override
  public String toString() {
    return "S3Settings[" + endpoint + "]";
  }
}
