package dev.steppe.agent.driver.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.NetworkNamespace;
import dev.steppe.agent.driver.StartException;
import dev.steppe.core.environment.Environment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A command with its environment, and the form in which {@code supervise.sh} reads it.
 *
 * @param folder where on the host it starts
 * @param prefix programs that each change something, such as the user, and then run the rest
 * @param command its first word is the program's full path
 */
record Invocation(
    Map<String, String> variables,
    Path folder,
    List<String> prefix,
    List<String> command,
    @Nullable Terminal terminal) {

  /** The command, looked for in those folders and then on its {@code PATH}. */
  static Invocation of(
      Launch launch,
      List<String> command,
      List<Path> nearby,
      UnaryOperator<Path> onHost,
      Path folder,
      List<String> prefix)
      throws StartException {
    Map<String, String> variables = launch.environment().variables();
    List<String> located = new ArrayList<>(command);
    located.set(0, locate(command.getFirst(), nearby, variables.getOrDefault("PATH", ""), onHost));
    return new Invocation(variables, folder, prefix, located, null);
  }

  /** A task's {@code command} and {@code args}, with their references resolved. */
  static List<String> commandOf(Launch launch, String command, List<String> args) {
    return Stream.concat(Stream.of(command), args.stream())
        .map(launch.environment()::interpolateSetting)
        .toList();
  }

  /** The prefix that enters the allocation's own network, if it has one. */
  static List<String> joinNetwork(Launch launch) throws StartException {
    NetworkNamespace network = launch.network();
    if (network == null) {
      return List.of();
    }
    if (!Account.agentIsRoot()) {
      throw StartException.permanent(
          "Joining the group's network needs an agent that runs as root");
    }
    return List.of(
        HostTools.require("nsenter", "A group's network"), "--net=" + network.path(), "--");
  }

  Invocation on(@Nullable Terminal next) {
    Map<String, String> extended = new TreeMap<>(variables);
    if (next != null) {
      extended.putIfAbsent("TERM", "xterm");
    }
    return new Invocation(extended, folder, prefix, command, next);
  }

  byte[] encode(Detacher detacher, @Nullable Path logPrefix) throws StartException {
    var lines = new StringBuilder();
    for (var variable : variables.entrySet()) {
      String name = variable.getKey();
      if (name.isEmpty() || name.contains("=")) {
        throw StartException.permanent("\"%s\" cannot be a variable's name".formatted(name));
      }
      lines.append(line('E', "The variable " + name, name + "=" + variable.getValue()));
    }
    lines.append(line('D', "work_dir", folder.toString()));
    if (logPrefix != null) {
      lines.append(line('L', "The task's name", logPrefix.toString()));
    }
    for (String word : words(detacher)) {
      lines.append(line('A', "An argument", word));
    }
    return (lines + ".\n").getBytes(UTF_8);
  }

  private List<String> words(Detacher detacher) {
    List<String> inner = new ArrayList<>(prefix);
    inner.addAll(detacher.cleanEnvironment(variables.size(), command.getFirst()));
    inner.addAll(command.subList(1, command.size()));
    List<String> words = new ArrayList<>(detacher.newSession());
    words.addAll(terminal == null ? inner : terminal.around(inner));
    return words;
  }

  private static String line(char kind, String what, String word) throws StartException {
    if (word.indexOf('\0') >= 0) {
      throw StartException.permanent(what + " contains a NUL character");
    }
    if (word.getBytes(UTF_8).length > Environment.MAX_VALUE_BYTES) {
      throw StartException.permanent(
          "%s is longer than %d bytes".formatted(what, Environment.MAX_VALUE_BYTES));
    }
    return kind + word.replace("\n", "\n+") + "\n";
  }

  private static String locate(
      String command, List<Path> nearby, String searchPath, UnaryOperator<Path> onHost)
      throws StartException {
    Stream<Path> onPath = command.contains("/") ? Stream.empty() : HostTools.folders(searchPath);
    List<Path> candidates =
        Stream.concat(nearby.stream(), onPath).map(folder -> folder.resolve(command)).toList();
    for (Path candidate : candidates) {
      if (HostTools.isProgram(onHost.apply(candidate))) {
        return candidate.toString();
      }
    }
    String problem =
        candidates.stream().map(onHost).anyMatch(Files::isRegularFile)
            ? "is not executable"
            : "was not found in the task's folder or on its PATH";
    throw StartException.permanent("The command \"%s\" %s".formatted(command, problem));
  }
}
