package dev.steppe.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "version", description = "Print Steppe's version.")
final class VersionCommand implements Runnable {
  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Spec
  CommandSpec spec;

  @Override
  public void run() {
    String version = Steppe.class.getPackage().getImplementationVersion();
    spec.commandLine()
        .getOut()
        .println("Steppe " + (version == null ? "(development build)" : "v" + version));
  }
}
