package dev.steppe.dev.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DaemonTest {
  @TempDir Path temp;

  // Repeated, since what buried them once was a race in the shell.
  @RepeatedTest(20)
  void aServerThatFailsToStartIsReportedWithItsLastWords() {
    var command = List.of("sh", "-c", "echo starting; echo no disk >&2; exit 3");

    assertThatThrownBy(() -> Daemon.start("Thing", temp, command, "TERM", () -> false))
        .hasMessage("Thing did not start: no disk (see %s)", temp.resolve("server.log"));
  }

  @Test
  void aStrangerWithTheRecordedProcessIdIsLeftAlone() throws Exception {
    Process stranger = new ProcessBuilder("cat").start();
    try {
      Files.writeString(temp.resolve("server.pid"), stranger.pid() + "\n");

      Daemon.stopLeftover(temp, "TERM");

      assertThat(stranger.isAlive()).isTrue();
    } finally {
      stranger.destroy();
    }
  }

  @Test
  void aServerEndsWithTheJvmThatStartedItEvenWhenThatIsKilled() throws Exception {
    Process owner =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Owner.class.getName(),
                temp.toString())
            .start();
    Path pidFile = temp.resolve("server.pid");
    assertThat(owner.inputReader().readLine()).isEqualTo("started");
    ProcessHandle server =
        ProcessHandle.of(Long.parseLong(Files.readString(pidFile).strip())).orElseThrow();

    owner.toHandle().destroyForcibly();

    await().atMost(Duration.ofMinutes(1)).until(() -> !server.isAlive());
  }

  static final class Owner {
    private Owner() {}

    public static void main(String[] args) throws Exception {
      Path folder = Path.of(args[0]);
      Path pidFile = folder.resolve("server.pid");
      try (var _ =
          Daemon.start(
              "Sleeper",
              folder,
              List.of("sleep", "600"),
              "TERM",
              () -> pidFile.toFile().length() > 0)) {
        System.out.println("started");
        System.in.read();
      }
    }
  }
}
