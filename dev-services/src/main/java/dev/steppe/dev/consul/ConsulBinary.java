package dev.steppe.dev.consul;

import dev.steppe.dev.process.CondaForge;
import dev.steppe.dev.process.Folders;
import dev.steppe.dev.process.Programs;
import dev.steppe.dev.process.SetupException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.Consumer;

/** Finds the consul program, installing it if the machine has none. */
public final class ConsulBinary {
  private ConsulBinary() {}

  /** Returns the program. {@code progress} is told before anything is installed. */
  public static synchronized Path locate(Consumer<String> progress) {
    List<Path> path = Programs.path();
    Path prefix = Folders.cache().resolve("consul");
    return Programs.find("consul", path).orElseGet(() -> install(path, prefix, progress));
  }

  private static Path install(List<Path> path, Path prefix, Consumer<String> progress) {
    Path program = prefix.resolve("bin/consul");
    try (var lock =
        FileChannel.open(
            Files.createDirectories(Folders.cache()).resolve("consul.lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE)) {
      lock.lock();
      if (!Files.isExecutable(program)) {
        progress.accept("Installing Consul from conda-forge into " + prefix);
        CondaForge.find(path)
            .orElseThrow(() -> new SetupException("Consul is needed. Please install it."))
            .install("consul", prefix);
      }
      return program;
    } catch (IOException e) {
      throw new SetupException("Cannot install Consul into %s: %s".formatted(prefix, e), e);
    }
  }
}
