package dev.steppe.cli.harness;

/** The two clients, for tests that hold for both. */
public enum Cli {
  STEPPE,
  NOMAD;

  public Program.Result run(Cluster cluster, String... arguments) {
    return this == STEPPE ? cluster.steppe(arguments) : cluster.nomad(arguments);
  }
}
