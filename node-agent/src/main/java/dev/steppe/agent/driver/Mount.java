package dev.steppe.agent.driver;

import dev.steppe.core.environment.Environment;
import dev.steppe.jobspec.job.VolumeMount;
import java.nio.file.Path;

/**
 * A file or folder of the node as one task sees it.
 *
 * @param destination an absolute path inside the task
 * @param shared whether what the task mounts beneath it appears on the node too
 * @param device whether it is a device file, which an ordinary mount would not let the task open
 */
public record Mount(
    Path source, String destination, boolean readOnly, boolean shared, boolean device) {

  public Mount(Path source, String destination, boolean readOnly, boolean shared) {
    this(source, destination, readOnly, shared, false);
  }

  public Mount(Path source, String destination, boolean readOnly) {
    this(source, destination, readOnly, false);
  }

  /**
   * A volume where a task asks for it; {@code readOnly} if the volume is, whatever the task asks.
   */
  public static Mount of(
      Path source, VolumeMount wanted, Environment environment, boolean readOnly) {
    return new Mount(
        source,
        Path.of("/", environment.interpolate(wanted.destination())).normalize().toString(),
        readOnly || wanted.readOnly());
  }

  /** A device file, under the name that it has on the node. */
  public static Mount ofDevice(String path) {
    return new Mount(Path.of(path), path, false, false, true);
  }
}
