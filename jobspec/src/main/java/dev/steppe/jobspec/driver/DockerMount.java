package dev.steppe.jobspec.driver;

import static dev.steppe.jobspec.job.Field.Secret.BY_NAME;

import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Field;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A mount in a Docker container. */
public record DockerMount(
    @Field(
            byDefault = "volume",
            oneOf = {"volume", "bind", "tmpfs"},
            doc = "What is mounted.")
        String type,
    @Field(doc = "The volume's name, or the path on the node.") String source,
    @Field(doc = "The path in the container.") String target,
    @Field(doc = "Forbids writing.") boolean readonly,
    @Field(doc = "Options of a bind mount.") @Nullable BindOptions bindOptions,
    @Field(doc = "Options of a volume.") @Nullable VolumeOptions volumeOptions,
    @Field(doc = "Options of a tmpfs.") @Nullable TmpfsOptions tmpfsOptions) {

  /** Options of a bind mount. */
  public record BindOptions(@Field(doc = "How mounts beneath it are shared.") String propagation) {}

  /** Options of a volume. */
  public record VolumeOptions(
      @Field(doc = "Does not fill a new volume from the image.") boolean noCopy,
      @Field(secret = BY_NAME, doc = "The volume's labels.") Map<String, String> labels,
      @Field(doc = "The volume's driver.") @Nullable VolumeDriver driverConfig) {

    public VolumeOptions {
      labels = Copy.ordered(labels);
    }
  }

  /** A volume's driver. */
  public record VolumeDriver(
      @Field(doc = "The driver's name.") String name,
      @Field(secret = BY_NAME, doc = "Its options.") Map<String, String> options) {

    public VolumeDriver {
      options = Copy.ordered(options);
    }
  }

  /** Options of a tmpfs. */
  public record TmpfsOptions(
      @Field(min = 0, doc = "Its size in bytes.") long size,
      @Field(min = 0, doc = "Its permissions.") int mode) {}
}
