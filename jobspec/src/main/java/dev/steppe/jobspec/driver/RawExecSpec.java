package dev.steppe.jobspec.driver;

import dev.steppe.jobspec.job.Task;

/** Runs a program of the node, with no isolation. */
public final class RawExecSpec extends DriverSpec<RawExecConfig> {
  public static final RawExecSpec INSTANCE = new RawExecSpec();

  private RawExecSpec() {
    super("raw_exec", RawExecConfig.class, FileIsolation.NONE);
  }

  @Override
  public void validate(Task task, ConfigContext at) {
    at.requireAbsolute(config(task).workDir(), "workDir");
  }
}
