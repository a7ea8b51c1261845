package dev.steppe.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.steppe.dev.consul.ConsulBinary;
import dev.steppe.e2e.harness.Program;
import dev.steppe.e2e.harness.SecondLane;
import dev.steppe.testing.TestServices;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * The short form of the fault run, with each kind of fault once. {@code scripts/faults} lengthens
 * it.
 */
@SecondLane
class FaultRunTest {
  private static final String NEEDS =
      "unshare --net --mount nft list ruleset && pg_basebackup --version"
          + " && ls /usr/lib/*/faketime/libfaketimeMT.so.1";

  @Test
  void nothingIsLostDoubledOrRestartedWhateverFails() throws IOException, InterruptedException {
    Program.Result needs = Program.start(List.of("sh", "-c", NEEDS), Map.of()).result();
    assumeTrue(needs.exitCode() == 0 || "true".equals(System.getenv("CI")), needs.err());
    needs.succeeds();
    // Nothing can be downloaded from within the namespace.
    var _ = ConsulBinary.locate(System.err::println);

    var command = new ArrayList<>(PrivateNetwork.LAUNCHER);
    command.addAll(Program.javaCommand(FaultRun.class));
    command.add(System.getProperty("faults.count", String.valueOf(Fault.Kind.values().length)));
    command.add(System.getProperty("faults.seed", "1"));
    Process run = new ProcessBuilder(command).redirectErrorStream(true).start();
    TestServices.closeAtExit(run.toHandle()::destroy);

    List<String> printed;
    try (BufferedReader output = run.inputReader()) {
      printed = output.lines().peek(System.out::println).toList();
    }
    assertThat(run.waitFor())
        .as(
            "exit code, after:%n%s",
            String.join("\n", printed.stream().filter(line -> !line.matches("\\d\\d:.*")).toList()))
        .isZero();
  }
}
