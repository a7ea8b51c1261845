package dev.steppe.agent.driver.process;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Command prefixes that do what neither Java nor a shell can: new sessions and clean signals. */
sealed interface Detacher {
  /** How the supervisor names the variables that it wraps. Every clean prefix contains it. */
  String WRAPPED = "STEPPE_VARIABLE_";

  /** Runs what follows in a session of its own. */
  List<String> newSession();

  /** Runs what follows with default signal actions, and the wrapped variables alone. */
  List<String> cleanEnvironment(int variables, String program);

  /** The first way that works on this host. */
  static Optional<Detacher> detect() throws IOException, InterruptedException {
    Optional<Path> setsid = HostTools.find("setsid");
    Optional<Path> env = HostTools.find("env");
    List<Detacher> candidates = new ArrayList<>();
    if (setsid.isPresent() && env.isPresent()) {
      candidates.add(new Coreutils(setsid.get().toString(), env.get().toString()));
    }
    HostTools.find("perl").ifPresent(perl -> candidates.add(new Perl(perl.toString())));
    for (Detacher candidate : candidates) {
      List<String> trial = new ArrayList<>(candidate.newSession());
      trial.addAll(candidate.cleanEnvironment(0, HostTools.SHELL));
      trial.addAll(List.of("-c", ":"));
      if (HostTools.output(trial).isPresent()) {
        return Optional.of(candidate);
      }
    }
    return Optional.empty();
  }

  /** Linux, with coreutils 8.31 or later. */
  record Coreutils(String setsid, String env) implements Detacher {
    @Override
    public List<String> newSession() {
      return List.of(setsid);
    }

    @Override
    public List<String> cleanEnvironment(int variables, String program) {
      // env expands these itself, so the values never show in a list of processes.
      String references =
          IntStream.range(0, variables).mapToObj(i -> " ${" + WRAPPED + i + "}").collect(joining());
      List<String> words =
          new ArrayList<>(List.of(env, "-S", "--default-signal -i --" + references));
      if (program.contains("=")) {
        // env would take the path for one more variable.
        words.addAll(List.of(Path.of(env).resolveSibling("nice").toString(), "-n", "0"));
      }
      words.add(program);
      return words;
    }
  }

  /** Hosts that lack those tools but ship Perl, as macOS does. */
  record Perl(String perl) implements Detacher {
    private static final String EXEC = "exec {$ARGV[0]} @ARGV or die \"$ARGV[0]: $!\\n\"";

    @Override
    public List<String> newSession() {
      return List.of(perl, "-MPOSIX=setsid", "-e", "setsid; " + EXEC, "--");
    }

    @Override
    public List<String> cleanEnvironment(int variables, String program) {
      String unwrap =
          "%%ENV = map { split /=/, $ENV{\"%s$_\"}, 2 } 0 .. %d; "
              .formatted(WRAPPED, variables - 1);
      return List.of(
          perl, "-e", unwrap + "$SIG{$_} = 'DEFAULT' for keys %SIG; " + EXEC, "--", program);
    }
  }
}
