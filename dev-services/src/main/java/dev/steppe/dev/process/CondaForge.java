package dev.steppe.dev.process;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Installs programs from conda-forge, with whichever conda client the machine has. */
public record CondaForge(Path client) {
  /** The first conda client in these folders. */
  public static Optional<CondaForge> find(List<Path> path) {
    return Stream.of("micromamba", "mamba", "conda")
        .flatMap(name -> Programs.find(name, path).stream())
        .findFirst()
        .map(CondaForge::new);
  }

  /** Installs a package, whose programs are then in {@code prefix/bin}. */
  public void install(String packageSpec, Path prefix) {
    Programs.run(
        List.of(
            client.toString(),
            "create",
            "--yes",
            "--quiet",
            "--prefix",
            prefix.toString(),
            "--override-channels",
            "--channel",
            "conda-forge",
            packageSpec));
  }
}
