package dev.steppe.jobspec.driver;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The signals that can be sent to a task. */
public enum Signal {
  SIGABRT,
  SIGALRM,
  SIGBUS,
  SIGCHLD,
  SIGCONT,
  SIGFPE,
  SIGHUP,
  SIGILL,
  SIGINT,
  SIGIO,
  SIGIOT,
  SIGKILL,
  SIGNULL,
  SIGPIPE,
  SIGPROF,
  SIGQUIT,
  SIGSEGV,
  SIGSTOP,
  SIGSYS,
  SIGTERM,
  SIGTRAP,
  SIGTSTP,
  SIGTTIN,
  SIGTTOU,
  SIGURG,
  SIGUSR1,
  SIGUSR2,
  SIGWINCH,
  SIGXCPU,
  SIGXFSZ;

  /** Reads a name in either case, with or without its {@code SIG}. */
  public static Optional<Signal> named(String name) {
    String upper = name.toUpperCase(Locale.ROOT);
    return Arrays.stream(values())
        .filter(signal -> signal.name().equals(upper) || signal.name().equals("SIG" + upper))
        .findFirst();
  }

  /** The name that {@code kill -s} takes. */
  public String posixName() {
    return switch (this) {
      case SIGIOT -> "ABRT";
      case SIGNULL -> "0";
      default -> name().substring("SIG".length());
    };
  }
}
