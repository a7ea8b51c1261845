package dev.steppe.agent.driver.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.steppe.agent.driver.ExecResult;
import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.agent.driver.TaskProcess;
import dev.steppe.agent.supervision.Exit;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.ServiceHealth;
import dev.steppe.core.environment.Environment;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.read.JobReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(120)
class ProcessDriversTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);
  private static final Job JOB =
      JobReader.read(
          """
          job "j" {
            task "t" {
              driver = "raw_exec"
              config { command = "true" }
            }
          }
          """);
  private static final List<String> AWKWARD =
      List.of(
          "",
          " two  spaces ",
          "$(touch x) `touch x` $HOME *",
          "'\"\\n\\",
          "a\n\n+b\n.\n",
          "-n",
          "tab\t\r",
          "żółć 🐎");

  @TempDir Path folder;

  /** The way that this host prefers, and the fallback if it has that too. */
  static Stream<Detacher> detachers() throws Exception {
    return Stream.concat(
            Detacher.detect().stream(),
            HostTools.find("perl").map(perl -> new Detacher.Perl(perl.toString())).stream())
        .distinct();
  }

  @ParameterizedTest
  @MethodSource("detachers")
  void argumentsReachTheTaskExactlyAsWritten(Detacher detacher) throws Exception {
    List<String> command = new ArrayList<>(List.of("printf", "<%s>"));
    command.addAll(AWKWARD);

    assertThat(driver(detacher).start(launch(Map.of(), command)).awaitExit())
        .isEqualTo(new Exit.Code(0, 0));

    assertThat(output()).isEqualTo("<" + String.join("><", AWKWARD) + ">");
  }

  @ParameterizedTest
  @MethodSource("detachers")
  void theTaskHasItsOwnVariablesAndNoOthers(Detacher detacher) throws Exception {
    var env = Map.of("a.b-c", "x=y", "IFS", "E", "-u", "", "LINES", "1\n2 $(id) \\");
    Launch launch = launch(env, List.of("env", "-0"));

    driver(detacher).start(launch).awaitExit();

    assertThat(output().split("\0"))
        .containsExactlyInAnyOrderElementsOf(
            launch.environment().variables().entrySet().stream().map(Object::toString).toList());
  }

  @ParameterizedTest
  @MethodSource("detachers")
  void aTaskThatIsStoppedTheInstantItStartsStillGetsItsSignal(Detacher detacher) throws Exception {
    TaskProcess process = driver(detacher).start(launch(Map.of(), List.of("sleep", "600")));

    process.askToStop("");

    assertThat(process.awaitExit()).isEqualTo(new Exit.Code(130, 2));
  }

  @ParameterizedTest
  @MethodSource("detachers")
  void aTaskThatKillsItsOwnGroupDoesNotTakeItsSupervisorAlong(Detacher detacher) throws Exception {
    TaskProcess process =
        driver(detacher).start(launch(Map.of(), List.of("sh", "-c", "kill -9 0")));

    assertThat(process.awaitExit()).isEqualTo(new Exit.Code(137, 9));
  }

  @Test
  void aProgramInTheTasksFolderRunsWhateverItsName() throws Exception {
    Launch launch = launch(Map.of(), List.of("a=b c"));
    Path program =
        Files.writeString(launch.folders().local().resolve("a=b c"), "#!/bin/sh\necho ran\n");
    assertThat(program.toFile().setExecutable(true)).isTrue();

    driver().start(launch).awaitExit();

    assertThat(output()).isEqualTo("ran\n");
  }

  @Test
  void aRunStartsAtMostOnceAndNeverAfterItWasCalledOff() throws Exception {
    Launch first = launch(Map.of(), List.of("echo", "ran"));
    driver().start(first).awaitExit();
    assertThat(driver().start(first).awaitExit()).isEqualTo(new Exit.Code(0, 0));

    var second = launch(Map.of(), List.of("echo", "ran"), 2);
    assertThat(driver().adopt(second)).isEmpty();
    assertThatThrownBy(() -> driver().start(second)).isInstanceOf(StartException.class);

    assertThat(output()).isEqualTo("ran\n");
  }

  @Test
  void whatNoProcessCouldBeGivenIsRefusedByName() {
    assertThatThrownBy(
            () -> driver().start(launch(Map.of("BIG", "x".repeat(130_000)), List.of("true"))))
        .hasMessage("The variable BIG is longer than 128000 bytes");
    assertThatThrownBy(() -> driver().start(launch(Map.of(), List.of("echo", "a\0b"))))
        .hasMessage("An argument contains a NUL character");
  }

  @Test
  void aCommandBesideTheTaskIsCutShortWithItsChildrenAndItsOutputIsCapped() throws Exception {
    Launch launch = launch(Map.of(), List.of("true"));

    var loud =
        ExecResult.of(
            driver().exec(launch, List.of("sh", "-c", "head -c 100000 /dev/zero; exit 1"), false),
            TIMEOUT);
    assertThat(loud).contains(new ExecResult(1, "\0".repeat(4096)));

    String marker = "600." + ProcessHandle.current().pid();
    assertThat(
            ExecResult.of(
                driver().exec(launch, List.of("sh", "-c", "sleep " + marker + " & wait"), false),
                Duration.ofMillis(500)))
        .isEmpty();
    await()
        .atMost(TIMEOUT)
        .until(() ->
            ProcessHandle.allProcesses()
                .noneMatch(p -> p.info().commandLine().orElse("").contains(marker)));
  }

  @Test
  void execSaysWhyItCannotWork() throws Exception {
    Supervisor supervisor = Supervisor.install(folder, Detacher.detect().orElseThrow());
    Path refusing =
        Files.writeString(folder.resolve("bwrap"), "#!/bin/sh\necho no namespaces; exit 1\n");
    Files.setAttribute(refusing, "unix:mode", 0755);

    assertThat(
            new ExecDriver(supervisor, new Sandbox(Optional.empty(), List.of()), Cgroups.at(folder))
                .fingerprint())
        .isEqualTo(
            new NodeProfile.Driver(
                false, "exec needs bubblewrap: bwrap is not on the agent's PATH"));
    assertThat(
            new ExecDriver(
                    supervisor, new Sandbox(Optional.of(refusing), List.of()), Cgroups.at(folder))
                .fingerprint())
        .isEqualTo(new NodeProfile.Driver(false, "exec cannot make a sandbox here: no namespaces"));
  }

  @Test
  void aSandboxCoversSteppesOwnFoldersThatExistAmongTheSystems() throws Exception {
    var sandbox =
        new Sandbox(
            Optional.of(Path.of("bwrap")),
            List.of(folder, Path.of("/usr/share"), Path.of("/etc/no-such-folder")));

    assertThat(sandbox.create(new TaskFolders(folder, "t"), List.of(), Path.of("/")))
        .containsSubsequence("/usr", "--tmpfs", "/usr/share")
        .containsOnlyOnce("--tmpfs");
  }

  /** In plain folders that are laid out as the kernel's are. */
  @Test
  void aRunJoinsAControlGroupWithItsShareWhereThereAreAny() throws Exception {
    Path parent = Files.createDirectories(folder.resolve("cgroup/steppe"));
    assertThat(Cgroups.at(parent).open()).get().asString().contains("not in a cgroup hierarchy");
    Files.createFile(parent.resolveSibling("cgroup.controllers"));
    Files.createFile(parent.resolveSibling("cgroup.procs"));
    Files.writeString(parent.resolve("cgroup.controllers"), "cpu io\n");
    assertThat(Cgroups.at(parent).open()).get().asString().contains("lacks the cpu or memory");
    Files.writeString(parent.resolveSibling("cgroup.controllers"), "cpuset cpu io memory pids\n");
    Path above = Files.createFile(parent.resolveSibling("cgroup.subtree_control"));
    Optional<String> _ = Cgroups.at(parent).open();
    assertThat(above).as("what systemd left off is switched on").hasContent("+cpu +memory +cpuset");
    Files.writeString(parent.resolve("cgroup.controllers"), "cpu io memory\n");
    Launch launch = launch(Map.of(), List.of("true"));

    Cgroups cgroups = Cgroups.at(parent);
    assertThat(cgroups.open()).isEmpty();
    assertThat(parent.resolve("cgroup.subtree_control")).hasContent("+cpu +memory");
    cgroups.create(launch);
    List<String> words = new ArrayList<>(cgroups.join(launch));
    words.addAll(List.of("sh", "-c", "echo $$"));
    String pid = HostTools.output(words).orElseThrow();

    Path group = parent.resolve(launch.allocation().id() + ".t.1");
    assertThat(group.resolve("cgroup.procs")).hasContent(pid);
    assertThat(group.resolve("memory.max")).hasContent("100663296");
    assertThat(group.resolve("cpu.weight")).hasContent("50");
  }

  private RawExecDriver driver() throws Exception {
    return driver(Detacher.detect().orElseThrow());
  }

  private RawExecDriver driver(Detacher detacher) throws IOException {
    return new RawExecDriver(
        Supervisor.install(folder, detacher),
        true,
        Set.of(),
        Cgroups.at(folder.resolve("no-cgroup")));
  }

  private Launch launch(Map<String, String> env, List<String> command) throws IOException {
    return launch(env, command, 1);
  }

  private Launch launch(Map<String, String> env, List<String> command, int run) throws IOException {
    Task task = Copy.with(JOB.groups().getFirst().tasks().getFirst(), Task::env, env);
    task =
        Copy.with(
            task,
            Task::config,
            Map.of("command", command.getFirst(), "args", command.subList(1, command.size())));
    var folders = new TaskFolders(folder, "t");
    Files.createDirectories(folders.local());
    Files.createDirectories(folders.logs());
    UUID id = UUID.randomUUID();
    Intent intent =
        Intent.run(
            0,
            Intent.Role.REGULAR,
            new Grant(Map.of("t", new Grant.TaskShare(500, List.of(), 64, 96)), 0, List.of()));
    var allocation =
        new Allocation(
            id,
            new JobKey("default", "j"),
            "t",
            0,
            id,
            Instant.EPOCH,
            null,
            intent,
            Report.NONE,
            ServiceHealth.NONE);
    var profile =
        new NodeProfile(
            "n",
            "dc1",
            "default",
            "",
            "127.0.0.1",
            null,
            Map.of(),
            Map.of(),
            Map.of(),
            new NodeProfile.Capacity(1, 1, 1, 1, 1, 1));
    var node = new Node(id, profile, Node.Status.READY, Instant.EPOCH, true, null);
    var environment =
        Environment.ofTask(JOB, allocation, node, task, Map.of("PATH", "/usr/bin:/bin"));
    return new Launch(
        JOB,
        allocation,
        task,
        run,
        environment,
        folders,
        folder.resolve("records"),
        List.of(),
        null,
        (_, _, _) -> {});
  }

  private String output() throws IOException {
    return Files.readString(folder.resolve("alloc/logs/t.stdout.0"));
  }
}
