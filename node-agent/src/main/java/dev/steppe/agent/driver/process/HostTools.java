package dev.steppe.agent.driver.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.agent.driver.ExecResult;
import dev.steppe.agent.driver.StartException;
import dev.steppe.jobspec.driver.Signal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The host's own small programs, run with none of the agent's environment. */
final class HostTools {
  static final String SHELL = "/bin/sh";
  private static final String PATH =
      "/usr/bin:/bin:/usr/sbin:/sbin:" + System.getenv().getOrDefault("PATH", "");

  private HostTools() {}

  static Optional<Path> find(String program) {
    return folders(PATH)
        .map(folder -> folder.resolve(program))
        .filter(HostTools::isProgram)
        .findFirst();
  }

  static String require(String program, String purpose) throws StartException {
    return find(program)
        .map(Path::toString)
        .orElseThrow(() -> StartException.permanent(purpose + " needs the program " + program));
  }

  static Stream<Path> folders(String searchPath) {
    return Arrays.stream(searchPath.split(":"))
        .filter(folder -> folder.startsWith("/"))
        .map(Path::of);
  }

  static boolean isProgram(Path file) {
    return Files.isRegularFile(file) && Files.isExecutable(file);
  }

  static ProcessBuilder command(List<String> words) {
    var builder = new ProcessBuilder(words);
    builder.environment().clear();
    builder.environment().put("PATH", PATH);
    builder.environment().put("LC_ALL", "C");
    return builder;
  }

  /** What the command printed, if it succeeded. */
  static Optional<String> output(List<String> words) throws IOException, InterruptedException {
    return Optional.of(run(words)).filter(done -> done.exitCode() == 0).map(ExecResult::output);
  }

  static ExecResult run(List<String> words) throws IOException, InterruptedException {
    Process process = command(words).redirectErrorStream(true).start();
    process.getOutputStream().close();
    try (var output = process.getInputStream()) {
      String text = new String(output.readAllBytes(), UTF_8).strip();
      return new ExecResult(process.waitFor(), text);
    }
  }

  /** Signals a process, or with a negative number its group. One that has gone is no error. */
  static void send(Signal signal, long target) throws IOException, InterruptedException {
    List<String> words = new ArrayList<>(List.of(SHELL, "-c", "kill -s \"$0\" -- \"$1\""));
    words.add(signal.posixName());
    words.add(String.valueOf(target));
    Optional<String> _ = output(words);
  }
}
