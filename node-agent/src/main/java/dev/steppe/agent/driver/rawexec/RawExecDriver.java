package dev.steppe.agent.driver.rawexec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.steppe.agent.driver.Driver;
import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.TaskCommand;
import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.agent.driver.TaskProcess;
import dev.steppe.agent.storage.Disk;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.job.Task;
import dev.steppe.core.job.driver.Drivers;
import dev.steppe.core.job.driver.RawExecConfig;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs each task under a small shell script, in a session of its own, with no isolation. */
public final class RawExecDriver implements Driver {
  /** An allow list, because no deny list knows every place where a token may be. */
  private static final Set<String> INHERITED =
      Set.of(
          "PATH",
          "HOME",
          "USER",
          "LOGNAME",
          "SHELL",
          "LANG",
          "LANGUAGE",
          "TZ",
          "TMPDIR",
          "JAVA_HOME");

  private static final String SCRIPT = "supervise.sh";

  private final Path script;
  private final @Nullable Detacher detacher;
  private final String problem;
  private final Map<String, String> inherited = new HashMap<>();

  RawExecDriver(
      Path script, @Nullable Detacher detacher, String problem, Set<String> alsoInherited) {
    this.script = script;
    this.detacher = detacher;
    this.problem = problem;
    System.getenv()
        .forEach((name, value) -> {
          if (INHERITED.contains(name) || name.startsWith("LC_") || alsoInherited.contains(name)) {
            inherited.put(name, value);
          }
        });
  }

  /**
   * Sets the driver up. One that is not enabled starts nothing, but still adopts and stops tasks.
   *
   * @param folder where it may keep its script
   * @param alsoInherited more of the agent's variables to pass to tasks
   */
  public static RawExecDriver create(Path folder, boolean enabled, Set<String> alsoInherited)
      throws IOException, InterruptedException {
    Path script = installScript(folder);
    return enabled
        ? new RawExecDriver(
            script,
            Detacher.detect().orElse(null),
            "raw_exec needs setsid and GNU env 8.31 or later, or else perl",
            alsoInherited)
        : new RawExecDriver(script, null, "raw_exec is not enabled on this node", alsoInherited);
  }

  /** A supervisor that is running keeps reading the file that it opened. */
  static Path installScript(Path folder) throws IOException {
    try (InputStream source = requireNonNull(RawExecDriver.class.getResourceAsStream(SCRIPT))) {
      Path script = folder.resolve(SCRIPT);
      Disk.replace(script, source.readAllBytes());
      return script;
    }
  }

  @Override
  public String name() {
    return "raw_exec";
  }

  @Override
  public NodeProfile.Driver fingerprint() {
    return new NodeProfile.Driver(detacher != null, detacher == null ? problem : "Healthy");
  }

  @Override
  public Map<String, String> hostVariables(Task task, TaskFolders folders) {
    Map<String, String> variables = new HashMap<>(inherited);
    variables.put("NOMAD_ALLOC_DIR", folders.shared().toString());
    variables.put("NOMAD_TASK_DIR", folders.local().toString());
    variables.put("NOMAD_SECRETS_DIR", folders.secrets().toString());
    variables.putAll(Account.variablesOf(task.user()));
    return variables;
  }

  @Override
  public TaskProcess start(Launch launch) throws StartException, InterruptedException {
    RunRecord record = RunRecord.of(launch);
    if (record.supervisor().isPresent()) {
      return SupervisedProcess.adopted(record);
    }
    RawExecConfig config = Drivers.rawExec(launch.task());
    List<String> command =
        Stream.concat(Stream.of(config.command()), config.args().stream())
            .map(launch.environment()::interpolateSetting)
            .toList();
    try {
      Invocation invocation = Invocation.of(launch, command, detacher());
      if (!launch.task().logs().disabled()) {
        invocation.logTo(launch.folders().logs().resolve(launch.task().name()));
      }
      record.create();
      record.saveLogLimits(launch.task().logs());
      return supervise(invocation, record);
    } catch (IOException e) {
      throw StartException.passing("Cannot start the task: " + e);
    }
  }

  @Override
  public Optional<TaskProcess> adopt(Launch launch) throws InterruptedException {
    RunRecord record = RunRecord.of(launch);
    try {
      return record.supervisor().isEmpty() && record.callOff()
          ? Optional.empty()
          : Optional.of(SupervisedProcess.adopted(record));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public TaskCommand exec(Launch launch, List<String> command, boolean terminal)
      throws StartException, InterruptedException {
    if (terminal) {
      throw StartException.permanent("raw_exec cannot give a command a terminal");
    }
    try {
      Invocation invocation = Invocation.of(launch, command, detacher());
      Process process = HostTools.command(List.of(HostTools.SHELL, script.toString())).start();
      invocation.sendTo(process);
      return new HostCommand(process);
    } catch (IOException e) {
      throw StartException.passing("Cannot run the command: " + e);
    }
  }

  private TaskProcess supervise(Invocation invocation, RunRecord record)
      throws IOException, StartException {
    List<String> words = new ArrayList<>(detacher().newSession());
    words.addAll(List.of(HostTools.SHELL, script.toString(), record.folder().toString()));
    Process supervisor =
        HostTools.command(words)
            .directory(record.folder().toFile())
            .redirectError(record.errors().toFile())
            .start();
    invocation.sendTo(supervisor);
    supervisor.getOutputStream().close();
    try (BufferedReader answer = supervisor.inputReader(UTF_8)) {
      if (answer.readLine() == null && record.task().isEmpty()) {
        throw StartException.passing(
            "Cannot start the task: " + Files.readString(record.errors()).strip());
      }
    }
    return SupervisedProcess.started(record, supervisor);
  }

  private Detacher detacher() throws StartException {
    if (detacher == null) {
      throw StartException.permanent(problem);
    }
    return detacher;
  }
}
