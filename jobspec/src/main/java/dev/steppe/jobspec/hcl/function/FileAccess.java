package dev.steppe.jobspec.hcl.function;

import java.io.IOException;
import java.util.List;

/**
 * The disk, as the file functions see it. As in Nomad, a relative path starts at the working
 * folder, and a leading {@code ~} is the home folder. An exception's message is shown to the user.
 */
public interface FileAccess {
  /** The first {@code limit} bytes of a file, or all of them if it has fewer. */
  byte[] read(String path, int limit) throws IOException;

  /** Whether a regular file is there. */
  boolean exists(String path) throws IOException;

  /**
   * At most {@code limit} regular files, up to {@code depth} levels below a folder, relative to it
   * and with forward slashes. A missing folder has none.
   */
  List<String> list(String folder, int depth, int limit) throws IOException;

  /** The absolute form of a path. */
  String absolute(String path) throws IOException;

  /** The user's home folder. */
  String home() throws IOException;
}
