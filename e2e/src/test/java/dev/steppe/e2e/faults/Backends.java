package dev.steppe.e2e.faults;

import static dev.steppe.e2e.harness.Waiting.eventually;

import dev.steppe.dev.consul.ConsulBinary;
import dev.steppe.dev.consul.LocalConsul;
import dev.steppe.dev.consul.LocalConsulSettings;
import dev.steppe.dev.postgres.Database;
import dev.steppe.dev.postgres.LocalPostgres;
import dev.steppe.dev.process.SetupException;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A durable PostgreSQL and a Consul of the run's own, each of which can be killed. */
final class Backends implements AutoCloseable {
  private final Path postgresFolder = TestServices.newFolder();
  private final Path consulFolder = TestServices.newFolder();
  private final Path consulProgram = ConsulBinary.locate(System.err::println);
  private final LocalConsulSettings consulSettings =
      LocalConsulSettings.of("faults", TestServices.freePort(), "");
  private volatile LocalPostgres postgres;
  private volatile Database database;
  private volatile LocalConsul consul;

  /** The port is another after each start. */
  Database database() {
    return database;
  }

  LocalConsulSettings consul() {
    return consulSettings;
  }

  void startPostgres() {
    // It refuses to start while a process of the killed one is still on its way out.
    eventually()
        .ignoreException(SetupException.class)
        .pollInSameThread()
        .until(() -> {
          postgres = LocalPostgres.start(postgresFolder, LocalPostgres.Durability.DURABLE);
          return true;
        });
    database = postgres.database("steppe");
  }

  void killPostgres() {
    killAllIn(postgresFolder);
    postgres.close();
  }

  void startConsul() {
    consul = LocalConsul.start(consulProgram, consulFolder, consulSettings);
  }

  void killConsul() {
    killAllIn(consulFolder);
    consul.close();
  }

  @Override
  public void close() {
    if (consul != null) {
      consul.close();
    }
    if (postgres != null) {
      postgres.close();
    }
  }

  private static void killAllIn(Path folder) {
    try {
      long pid = Long.parseLong(Files.readString(folder.resolve("server.pid")).strip());
      ProcessHandle server = ProcessHandle.of(pid).orElseThrow();
      List<ProcessHandle> children = server.descendants().toList();
      server.destroyForcibly();
      children.forEach(ProcessHandle::destroyForcibly);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
