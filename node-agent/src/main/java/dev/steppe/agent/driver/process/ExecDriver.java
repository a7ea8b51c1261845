package dev.steppe.agent.driver.process;

import static java.util.Objects.requireNonNull;

import dev.steppe.agent.driver.ExecResult;
import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.Mount;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.agent.storage.Disk;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.jobspec.driver.ExecConfig;
import dev.steppe.jobspec.driver.ExecSpec;
import dev.steppe.jobspec.job.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Runs each task in a {@link Sandbox}, as a user without privileges. */
sealed class ExecDriver extends SupervisedDriver permits JavaDriver {
  private static final String PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

  private static final String NO_LIMITS =
      "exec cannot limit CPU and memory here: %s. Run the agent as root, or set steppe.agent.cgroup to a new group inside one that its user owns";

  private final Supervisor supervisor;
  private final Sandbox sandbox;
  private boolean sandboxWorks;

  ExecDriver(Supervisor supervisor, Sandbox sandbox, Cgroups cgroups) {
    super(supervisor, Sandbox::program, cgroups);
    this.supervisor = supervisor;
    this.sandbox = sandbox;
  }

  @Override
  public String name() {
    return ExecSpec.INSTANCE.name();
  }

  @Override
  public NodeProfile.Driver fingerprint() {
    Optional<String> problem = problem();
    return new NodeProfile.Driver(problem.isEmpty(), problem.orElse("Healthy"));
  }

  @Override
  public Map<String, String> hostVariables(Task task, TaskFolders folders) {
    Map<String, String> variables = new HashMap<>(TaskFolders.isolatedVariables());
    String user = userOf(task);
    variables.putAll(Map.of("PATH", PATH, "HOME", "/", "USER", user, "LOGNAME", user));
    return variables;
  }

  @Override
  Invocation task(Launch launch) throws StartException, IOException, InterruptedException {
    Optional<String> problem = problem();
    if (problem.isPresent()) {
      throw StartException.permanent(problem.get());
    }
    List<String> command = command(launch);
    cgroups.create(launch);
    List<String> entry = new ArrayList<>(newSandbox(launch));
    // So that a task which signals its own process group does not hit bubblewrap.
    entry.addAll(requireNonNull(supervisor.detacher()).newSession());
    return invocation(launch, entry, command);
  }

  /** An agent that is not root may not enter the task's sandbox, so it makes a twin of it. */
  @Override
  Invocation inside(Launch launch, List<String> command)
      throws StartException, IOException, InterruptedException {
    long program =
        SupervisedProcess.adopted(RunRecord.of(launch), Sandbox::program)
            .awaitProgram()
            .orElseThrow(() -> StartException.recoverable("The task is not running"));
    List<String> entry = Account.agentIsRoot() ? Sandbox.enter(program) : newSandbox(launch);
    return invocation(launch, entry, command);
  }

  List<String> command(Launch launch) throws StartException {
    ExecConfig config = ExecSpec.INSTANCE.config(launch.task());
    return Invocation.commandOf(launch, config.command(), config.args());
  }

  String workDir(Task task) {
    return ExecSpec.INSTANCE.config(task).workDir();
  }

  /** What the task sees besides its folders and the system's. */
  List<Mount> mounts(Launch launch) {
    return launch.mounts();
  }

  /** Looks each time, since a host's controllers and room come and go. */
  Optional<String> problem() {
    return supervisor
        .problem(name())
        .or(this::sandboxProblem)
        .or(() -> cgroups.open().map(NO_LIMITS::formatted));
  }

  /**
   * Makes sandboxes on trial until one works, since only that shows whether this host allows them.
   */
  private synchronized Optional<String> sandboxProblem() {
    try {
      Optional<String> problem =
          sandboxWorks
              ? Optional.empty()
              : trial(sandbox, supervisor.script().resolveSibling(name() + "-trial"));
      sandboxWorks = problem.isEmpty();
      return problem;
    } catch (IOException e) {
      return Optional.of("exec cannot make a sandbox here: " + e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.of("The agent is closing");
    }
  }

  private List<String> newSandbox(Launch launch) throws IOException, StartException {
    List<Mount> mounts = new ArrayList<>(mounts(launch));
    ResolvConf.provide(launch).ifPresent(mounts::add);
    Sandbox.prepareMountPoints(launch.folders(), mounts);
    return sandbox.create(launch.folders(), mounts, workingFolder(launch));
  }

  private Invocation invocation(Launch launch, List<String> entry, List<String> command)
      throws StartException, IOException, InterruptedException {
    List<String> prefix = new ArrayList<>(cgroups.join(launch));
    prefix.addAll(Invocation.joinNetwork(launch));
    prefix.addAll(entry);
    prefix.addAll(dropPrivileges(userOf(launch.task())));
    List<Path> nearby = List.of(Path.of("/local"), Path.of("/"), workingFolder(launch));
    UnaryOperator<Path> onHost = path -> Sandbox.onHost(launch.folders(), mounts(launch), path);
    return Invocation.of(launch, command, nearby, onHost, Path.of("/"), prefix);
  }

  private Path workingFolder(Launch launch) throws StartException {
    Path folder =
        Path.of("/").resolve(launch.environment().interpolateSetting(workDir(launch.task())));
    if (!Files.isDirectory(Sandbox.onHost(launch.folders(), mounts(launch), folder))) {
      throw StartException.permanent("The working folder %s does not exist".formatted(folder));
    }
    return folder;
  }

  private static String userOf(Task task) {
    return TaskFolders.ownerOf(task).orElse(System.getProperty("user.name"));
  }

  /** Bubblewrap itself leaves no privilege to an agent that is not root. */
  private static List<String> dropPrivileges(String user)
      throws StartException, IOException, InterruptedException {
    Optional<Account> account = Account.toSwitchTo(user);
    if (!Account.agentIsRoot() && account.isEmpty()) {
      return List.of();
    }
    if (account.isEmpty() || account.get().uid().equals("0")) {
      throw StartException.permanent("An exec task cannot run as root");
    }
    List<String> words = new ArrayList<>(account.get().prefix());
    words.addAll(List.of("--no-new-privs", "--inh-caps=-all", "--bounding-set=-all"));
    return words;
  }

  private static Optional<String> trial(Sandbox sandbox, Path root)
      throws IOException, InterruptedException {
    var folders = new TaskFolders(root, "task");
    try {
      Files.createDirectories(folders.logs());
      Disk.folder(folders.home(), 0755);
      Files.createDirectories(folders.secrets());
      List<String> words = new ArrayList<>(sandbox.create(folders, List.of(), Path.of("/")));
      words.addAll(Account.agentIsRoot() ? dropPrivileges(TaskFolders.NOBODY) : List.of());
      words.addAll(List.of(HostTools.SHELL, "-c", ":"));
      ExecResult done = HostTools.run(words);
      return done.exitCode() == 0
          ? Optional.empty()
          : Optional.of("exec cannot make a sandbox here: " + done.output());
    } catch (StartException e) {
      return Optional.of(e.asExit().reason());
    } finally {
      Disk.deleteTree(root);
    }
  }
}
