package dev.steppe.jobspec.driver;

import dev.steppe.jobspec.job.Task;

/** Runs a program in namespaces of its own, without privileges. */
public final class ExecSpec extends DriverSpec<ExecConfig> {
  public static final ExecSpec INSTANCE = new ExecSpec();

  private ExecSpec() {
    super("exec", ExecConfig.class, FileIsolation.CHROOT);
  }

  @Override
  public void validate(Task task, ConfigContext at) {
    at.requireAbsolute(config(task).workDir(), "workDir");
  }

  @Override
  public boolean isUnprivileged() {
    return true;
  }
}
