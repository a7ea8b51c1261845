package dev.steppe.agent.artifact;

import java.time.Duration;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * What one artifact may take, and the node's own credentials, under {@code steppe.agent.artifact}.
 *
 * @param maxSize of the download, and again of what is unpacked from it
 * @param maxFiles counts folders and links too
 * @param timeout for the whole download
 */
public record ArtifactSettings(
    @DefaultValue("10GB") DataSize maxSize,
    @DefaultValue("100000") int maxFiles,
    @DefaultValue("30m") Duration timeout,
    @DefaultValue S3Settings s3,
    @DefaultValue SshSettings ssh) {
  public ArtifactSettings {
    if (maxSize.toBytes() <= 0 || maxFiles <= 0 || !timeout.isPositive()) {
      throw new IllegalArgumentException("The limits of artifacts must be above zero");
    }
  }
}
