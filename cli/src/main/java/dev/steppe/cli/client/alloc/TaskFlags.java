package dev.steppe.cli.client.alloc;

import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** An allocation, and perhaps one of its tasks. */
final class TaskFlags {
  @Parameters(index = "0", paramLabel = "ALLOCATION", description = "Its ID, or the start of it.")
  String allocation = "";

  @Parameters(index = "1", arity = "0..1", paramLabel = "TASK", description = "One of its tasks.")
  String taskArgument = "";

  @Option(names = "-task", paramLabel = "TASK", description = "The task, as a flag.")
  String taskFlag = "";

  /** Empty if none was named. */
  String task() {
    return taskFlag.isEmpty() ? taskArgument : taskFlag;
  }
}
