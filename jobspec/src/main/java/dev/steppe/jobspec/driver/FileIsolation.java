package dev.steppe.jobspec.driver;

import dev.steppe.jobspec.job.Task;

/**
 * Which files a task sees. An isolated task finds its folders at {@code /alloc}, {@code /local} and
 * {@code /secrets}.
 */
public enum FileIsolation {
  /** The node's own. It can mount no volume, and to exec in it is to exec on the node. */
  NONE,
  /** A root made of parts of the node's. It runs as one of the node's users. */
  CHROOT,
  /** An image's. Its user may be known only to that image. */
  IMAGE;

  public boolean appliesTo(Task task) {
    return Drivers.of(task).filter(driver -> driver.isolation() == this).isPresent();
  }
}
