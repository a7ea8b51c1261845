package dev.steppe.e2e.harness;

import java.util.List;

/** The two clients, for tests that hold for both. */
public enum Cli {
  STEPPE,
  NOMAD;

  public Program.Result run(Cluster cluster, String... arguments) {
    return this == STEPPE ? cluster.steppe(arguments) : cluster.nomad(arguments);
  }

  /** The words that start it, for a test that needs a shell around it. */
  public List<String> command() {
    return this == STEPPE ? Program.steppeCommand() : Program.nomadCommand();
  }
}
