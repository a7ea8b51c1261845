package dev.steppe.dev.postgres;

import dev.steppe.dev.process.Folders;
import dev.steppe.dev.process.Programs;
import dev.steppe.dev.process.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One installation of the PostgreSQL server. */
record PostgresBinaries(Path bin, int major) {
  private static final int OLDEST_SUPPORTED = 15;
  private static final Pattern VERSION = Pattern.compile("\\(PostgreSQL\\) (\\d+)");

  /** Folders whose children are installations: Debian's, Red Hat's, Homebrew's, Postgres.app's. */
  private static final List<String> INSTALL_ROOTS =
      List.of(
          "/usr/lib/postgresql",
          "/usr",
          "/opt/homebrew/opt",
          "/usr/local/opt",
          "/Applications/Postgres.app/Contents/Versions");

  /** The machine's own installations, newest first, then the bundled one, unpacked if reached. */
  static Stream<PostgresBinaries> available() {
    return Stream.concat(
        installed().stream(),
        Stream.of(Folders.cache()).flatMap(cache -> BundledPostgres.unpackedIn(cache).stream()));
  }

  private static List<PostgresBinaries> installed() {
    var folders = new ArrayList<>(Programs.path());
    INSTALL_ROOTS.forEach(root -> folders.addAll(binFoldersUnder(Path.of(root))));
    return folders.stream()
        .flatMap(folder -> in(folder).stream())
        .filter(binaries -> binaries.major() >= OLDEST_SUPPORTED)
        .sorted(Comparator.comparingInt(PostgresBinaries::major).reversed())
        .toList();
  }

  /** The installation in this folder, if it holds a server that runs. */
  static Optional<PostgresBinaries> in(Path bin) {
    if (!Files.isExecutable(bin.resolve("postgres"))
        || !Files.isExecutable(bin.resolve("initdb"))) {
      return Optional.empty();
    }
    try {
      Matcher version =
          VERSION.matcher(Programs.run(List.of(bin.resolve("postgres").toString(), "--version")));
      return version.find()
          ? Optional.of(new PostgresBinaries(bin, Integer.parseInt(version.group(1))))
          : Optional.empty();
    } catch (SetupException broken) {
      return Optional.empty();
    }
  }

  String program(String name) {
    return bin.resolve(name).toString();
  }

  private static List<Path> binFoldersUnder(Path root) {
    try (Stream<Path> children = Files.list(root)) {
      return children.map(child -> child.resolve("bin")).toList();
    } catch (IOException absent) {
      return List.of();
    }
  }
}
