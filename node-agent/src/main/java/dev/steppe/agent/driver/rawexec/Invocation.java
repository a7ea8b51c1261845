package dev.steppe.agent.driver.rawexec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.StartException;
import dev.steppe.core.job.driver.Drivers;
import dev.steppe.core.runtime.Environment;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A command with its environment, in the form that {@code supervise.sh} reads. */
final class Invocation {
  private final StringBuilder lines = new StringBuilder();

  private Invocation() {}

  /** The command, run as the task's user, in its folder and with its variables. */
  static Invocation of(Launch launch, List<String> command, Detacher detacher)
      throws StartException, IOException, InterruptedException {
    var invocation = new Invocation();
    Map<String, String> variables = launch.environment().variables();
    for (var variable : variables.entrySet()) {
      String name = variable.getKey();
      if (name.isEmpty() || name.contains("=")) {
        throw StartException.permanent("\"%s\" cannot be a variable's name".formatted(name));
      }
      invocation.add('E', "The variable " + name, name + "=" + variable.getValue());
    }
    Path folder = workingFolder(launch);
    invocation.add('D', "work_dir", folder.toString());

    Path program = locate(command.getFirst(), launch, folder, variables.getOrDefault("PATH", ""));
    Optional<Account> account = Account.toSwitchTo(launch.task().user());
    invocation.addArguments(detacher.newSession());
    if (account.isPresent()) {
      invocation.addArguments(account.get().prefix());
    }
    invocation.addArguments(detacher.cleanSlate(variables.size(), program.toString()));
    invocation.addArguments(command.subList(1, command.size()));
    return invocation;
  }

  void logTo(Path prefix) throws StartException {
    add('L', "The task's name", prefix.toString());
  }

  void sendTo(Process shell) throws IOException {
    OutputStream input = shell.getOutputStream();
    input.write((lines + ".\n").getBytes(UTF_8));
    input.flush();
  }

  private void addArguments(List<String> words) throws StartException {
    for (String word : words) {
      add('A', "An argument", word);
    }
  }

  private void add(char kind, String what, String word) throws StartException {
    if (word.indexOf('\0') >= 0) {
      throw StartException.permanent(what + " contains a NUL character");
    }
    if (word.getBytes(UTF_8).length > Environment.MAX_VALUE_BYTES) {
      throw StartException.permanent(
          "%s is longer than %d bytes".formatted(what, Environment.MAX_VALUE_BYTES));
    }
    lines.append(kind).append(word.replace("\n", "\n+")).append('\n');
  }

  private static Path workingFolder(Launch launch) throws StartException {
    String wanted =
        launch.environment().interpolateSetting(Drivers.rawExec(launch.task()).workDir());
    Path folder = launch.folders().home().resolve(wanted);
    if (!Files.isDirectory(folder)) {
      throw StartException.permanent("The working folder %s does not exist".formatted(folder));
    }
    return folder;
  }

  /** The task's own folders come before its {@code PATH}. */
  private static Path locate(String command, Launch launch, Path workingFolder, String searchPath)
      throws StartException {
    List<Path> nearby =
        Stream.of(launch.folders().local(), launch.folders().home(), workingFolder)
            .map(folder -> folder.resolve(command))
            .toList();
    Optional<Path> program =
        nearby.stream()
            .filter(HostTools::isProgram)
            .findFirst()
            .or(() ->
                command.contains("/") ? Optional.empty() : HostTools.find(command, searchPath));
    if (program.isPresent()) {
      return program.get();
    }
    String problem =
        nearby.stream().anyMatch(Files::isRegularFile)
            ? "is not executable"
            : "was not found in the task's folder or on its PATH";
    throw StartException.permanent("The command \"%s\" %s".formatted(command, problem));
  }
}
