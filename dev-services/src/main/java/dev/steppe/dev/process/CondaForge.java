package dev.steppe.dev.process;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Installs a program from conda-forge, with whichever of its tools is at hand. */
public final class CondaForge {
  private CondaForge() {}

  /** Says whether {@code prefix} now holds the package. {@code progress} is told why not. */
  public static boolean install(
      String name, List<Path> path, Path prefix, Consumer<String> progress) throws IOException {
    Optional<Path> conda =
        Stream.of("micromamba", "mamba", "conda")
            .flatMap(tool -> Programs.find(tool, path).stream())
            .findFirst();
    if (conda.isEmpty()) {
      return false;
    }
    progress.accept("Installing %s from conda-forge into %s".formatted(name, prefix));
    try {
      Programs.run(
          List.of(
              conda.get().toString(),
              "create",
              "--yes",
              "--quiet",
              "--prefix",
              prefix.toString(),
              "--override-channels",
              "--channel",
              "conda-forge",
              name.toLowerCase(Locale.ROOT)));
      return true;
    } catch (SetupException e) {
      progress.accept(String.valueOf(e.getMessage()));
      Folders.delete(prefix);
      return false;
    }
  }
}
