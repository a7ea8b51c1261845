package dev.steppe.cli.client;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The list of loaded classes that the launcher may have asked for, to fill its class cache. */
public final class ClassRecording {
  private ClassRecording() {}

  /**
   * Tells the launcher that the command got through its work, so that the list is worth keeping.
   */
  public static void keep() {
    String sign = System.getProperty("steppe.worked");
    if (sign != null) {
      try {
        Files.write(Path.of(sign), new byte[0]);
      } catch (IOException e) {
        // The next run is recorded instead.
      }
    }
  }
}
