package dev.steppe.dev.consul;

import dev.steppe.dev.process.CondaForge;
import dev.steppe.dev.process.Folders;
import dev.steppe.dev.process.Installation;
import dev.steppe.dev.process.Programs;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds the consul program: on PATH, else from conda-forge, else HashiCorp's release. */
public final class ConsulBinary {
  private ConsulBinary() {}

  /** Returns the program. {@code progress} is told before anything is installed. */
  public static Path locate(Consumer<String> progress) {
    return locate(Programs.path(), Folders.cache(), ConsulRelease.forThisMachine(), progress);
  }

  /** The program, if it is there without installing anything. */
  public static Optional<Path> find() {
    return Programs.find("consul", Programs.path())
        .or(() -> Programs.find("consul", List.of(Folders.cache().resolve("consul/bin"))));
  }

  static Path locate(
      List<Path> path, Path cache, ConsulRelease release, Consumer<String> progress) {
    Optional<Path> own = Programs.find("consul", path);
    if (own.isPresent()) {
      return own.get();
    }
    Path prefix = cache.resolve("consul");
    Path program = prefix.resolve("bin/consul");
    Installation.once(
        prefix,
        () -> {
          if (!CondaForge.install("Consul", path, prefix, progress)) {
            progress.accept("Downloading Consul %s into %s".formatted(release.version(), prefix));
            release.installAs(program);
          }
        });
    return program;
  }
}
