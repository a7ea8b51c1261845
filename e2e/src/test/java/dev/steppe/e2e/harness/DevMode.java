package dev.steppe.e2e.harness;

import dev.steppe.dev.postgres.Database;
import dev.steppe.testing.ConsulRecorder;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** {@code steppe dev} in a process of its own. */
public final class DevMode extends Cluster {
  /** What the shared cluster's nodes offer as the host volume "shared". */
  public static final Path SHARED_VOLUME = TestServices.newFolder();

  private static DevMode shared;
  private static ConsulRecorder sharedRecorder;

  private final List<String> flags;
  private Program program;

  private DevMode(List<String> flags) {
    this.flags = flags;
  }

  /**
   * The cluster of three nodes that this JVM's tests share. Give jobs names of your own, purge them
   * when done, and leave the nodes as you found them.
   */
  public static synchronized DevMode shared() {
    if (shared == null) {
      shared =
          start(
              "-nodes=3",
              "--node-cpu=4000",
              "-node-memory=8192",
              "-node-disk=20000",
              "-host-volume=shared=" + SHARED_VOLUME,
              "-consul-addr=" + sharedConsulRequests().address());
    }
    return shared;
  }

  /** Every request that the shared cluster makes of Consul. */
  public static synchronized ConsulRecorder sharedConsulRequests() {
    if (sharedRecorder == null) {
      sharedRecorder = ConsulRecorder.before(TestServices.sharedConsul().address());
    }
    return sharedRecorder;
  }

  /** Starts a cluster for the caller alone, on a free port and in a new data folder. */
  public static DevMode start(String... flags) {
    var cluster = TestServices.closeAtExit(new DevMode(List.of(flags)));
    cluster.startAgain();
    return cluster;
  }

  /** Starts it with the same port and data, after {@link #program()} was stopped or killed. */
  public void startAgain() {
    var arguments = new ArrayList<>(List.of("dev", "-port=" + port, "-data-dir=" + dataFolder()));
    arguments.addAll(flags);
    program = Program.steppe(Map.of(), arguments);
    program.awaitOutput("Steppe is ready at " + address()).awaitOutput("Ctrl-C");
  }

  public Program program() {
    return program;
  }

  public Path dataFolder() {
    return folder.resolve("dev data");
  }

  @Override
  public URI consul() {
    var printed = Pattern.compile("Consul +(http\\S+)").matcher(program.out());
    return URI.create(printed.results().findFirst().orElseThrow().group(1));
  }

  @Override
  public Database database() {
    Path postgres = dataFolder().resolve("postgres");
    try {
      String itsPort = Files.readAllLines(postgres.resolve("data/postmaster.pid")).get(3);
      String password = Files.readString(postgres.resolve("password")).strip();
      return new Database("127.0.0.1", Integer.parseInt(itsPort), "steppe", "steppe", password);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    program.close();
    super.close();
  }
}
