package dev.steppe.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.steppe.cli.Steppe;
import dev.steppe.dev.process.Programs;
import dev.steppe.testing.TestServices;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A real process, with what it prints kept in files. It is stopped when the tests end. */
public final class Program implements AutoCloseable {
  /** How a program ended. */
  public record Result(int exitCode, String out, String err) {
    /** Asserts the exit code, and returns both outputs. */
    public String exits(int expected) {
      assertThat(exitCode).as("exit code, after printing:%n%s%s", out, err).isEqualTo(expected);
      return out + err;
    }

    public String succeeds() {
      return exits(0);
    }
  }

  private static final String CLASS_PATH = System.getProperty("java.class.path");
  private static final Path JDK_PROGRAMS = Path.of(System.getProperty("java.home"), "bin");

  private final Path output = TestServices.newFolder();
  private final Process process;

  private Program(List<String> command, Map<String, String> environment) {
    var builder =
        new ProcessBuilder(command)
            .redirectInput(new File("/dev/null"))
            .redirectOutput(output.resolve("out").toFile())
            .redirectError(output.resolve("err").toFile());
    Map<String, String> variables = builder.environment();
    variables.keySet().removeIf(name -> name.matches("(NOMAD|CONSUL|SPRING|STEPPE)_.*"));
    // As the launcher does, so that tasks find the JDK's programs.
    variables.merge("PATH", JDK_PROGRAMS.toString(), (path, jdk) -> path + ":" + jdk);
    variables.putAll(environment);
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Program start(List<String> command, Map<String, String> environment) {
    return TestServices.closeAtExit(new Program(command, environment));
  }

  /** Starts {@code steppe} from the classes under test. */
  public static Program steppe(Map<String, String> environment, List<String> arguments) {
    var command = new ArrayList<>(steppeCommand());
    command.addAll(arguments);
    return start(command, environment);
  }

  public static Program steppe(String... arguments) {
    return steppe(Map.of(), List.of(arguments));
  }

  /** Starts the stock Nomad CLI. Where there is none the test is skipped, or fails in CI. */
  public static Program nomad(Map<String, String> environment, List<String> arguments) {
    var command = new ArrayList<>(nomadCommand());
    command.addAll(arguments);
    return start(command, environment);
  }

  /** Starts a program that is on PATH. Where it is not, the test is skipped, or fails in CI. */
  public static Program fromPath(String name, List<String> arguments) {
    Optional<Path> program = Programs.find(name, Programs.path());
    assumeTrue(program.isPresent() || "true".equals(System.getenv("CI")), "no " + name);
    assertThat(program).as("%s, on PATH", name).isPresent();
    return start(
        Stream.concat(Stream.of(program.get().toString()), arguments.stream()).toList(), Map.of());
  }

  static List<String> steppeCommand() {
    return javaCommand(Steppe.class);
  }

  /** Runs a class of the tests' class path in a JVM of its own. */
  public static List<String> javaCommand(Class<?> main) {
    return List.of(
        JDK_PROGRAMS.resolve("java").toString(),
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-XX:MetaspaceSize=256m",
        "-XX:+UseCompactObjectHeaders",
        "--enable-native-access=ALL-UNNAMED",
        "-cp",
        CLASS_PATH,
        main.getName());
  }

  static List<String> nomadCommand() {
    Optional<Path> nomad =
        Optional.ofNullable(System.getenv("NOMAD_BIN"))
            .map(Path::of)
            .or(() -> Programs.find("nomad", Programs.path()));
    assumeTrue(nomad.isPresent() || "true".equals(System.getenv("CI")), "no nomad CLI");
    assertThat(nomad).as("the nomad CLI, named by NOMAD_BIN or on PATH").isPresent();
    return List.of(nomad.get().toString());
  }

  /** Waits until standard output holds this text, and fails at once if the program ends first. */
  public Program awaitOutput(String text) {
    Waiting.eventually().until(() -> out().contains(text) || !process.isAlive());
    assertThat(out()).as("standard output; standard error was:%n%s", err()).contains(text);
    return this;
  }

  /** Waits for the program to end. */
  public Result result() {
    try {
      if (!process.waitFor(Waiting.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
        process.destroyForcibly();
        throw new AssertionError("The program did not end. It printed:\n" + out() + err());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError(e);
    }
    return new Result(process.exitValue(), out(), err());
  }

  /** Sends SIGTERM, and waits for the end. */
  public Result terminate() {
    process.destroy();
    return result();
  }

  /** {@code kill -9}. */
  public void kill() {
    process.destroyForcibly();
    result();
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  public String out() {
    return read("out");
  }

  public String err() {
    return read("err");
  }

  @Override
  public void close() {
    if (process.isAlive()) {
      terminate();
    }
  }

  private String read(String name) {
    try {
      return new String(Files.readAllBytes(output.resolve(name)), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
