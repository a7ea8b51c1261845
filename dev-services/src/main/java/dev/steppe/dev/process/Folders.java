package dev.steppe.dev.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** The folders that local services use. */
public final class Folders {
  private Folders() {}

  /** Where programs that Steppe installed are kept. The launcher uses the same folder. */
  public static Path cache() {
    String cacheHome = System.getenv("XDG_CACHE_HOME");
    if (cacheHome != null && !cacheHome.isEmpty()) {
      return Path.of(cacheHome, "steppe");
    }
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return Path.of(home, ".cache", "steppe");
  }

  /** Deletes a folder with all that is in it, if it exists. Links are not followed. */
  public static void delete(Path folder) throws IOException {
    if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    try (Stream<Path> tree = Files.walk(folder)) {
      for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(path);
      }
    }
  }
}
