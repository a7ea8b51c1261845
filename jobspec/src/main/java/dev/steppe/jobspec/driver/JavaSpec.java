package dev.steppe.jobspec.driver;

import dev.steppe.jobspec.job.Task;

/** Runs a jar or a class on the node's Java, isolated as {@code exec} isolates a program. */
public final class JavaSpec extends DriverSpec<JavaConfig> {
  public static final JavaSpec INSTANCE = new JavaSpec();

  private JavaSpec() {
    super("java", JavaConfig.class, FileIsolation.CHROOT);
  }

  @Override
  public void validate(Task task, ConfigContext at) {
    JavaConfig config = config(task);
    at.requireAbsolute(config.workDir(), "workDir");
    if (config.mainClass().isEmpty() && config.jarPath().isEmpty()) {
      at.error("jarPath", "is required, unless class is set");
    } else if (config.mainClass().isEmpty() && !config.classPath().isEmpty()) {
      at.warn(
          "classPath",
          "has no effect without class: Java takes a jar's class path from its manifest");
    }
  }

  @Override
  public boolean isUnprivileged() {
    return true;
  }
}
