package dev.steppe.jobspec.job;

/** How large a job may be. {@code docs/reference/job-reference.md} lists these. */
public final class Limits {
  /** Characters in a job's ID or name, and in the name of a group, task, port or volume. */
  public static final int NAME_LENGTH = 128;

  /** Characters in the ID of a job that another launched, which adds a suffix to its own. */
  public static final int CHILD_NAME_LENGTH = 2 * NAME_LENGTH;

  /** Characters in a constraint's regular expression or range of versions. */
  public static final int PATTERN_LENGTH = 1000;

  /** Characters in a service's name, before run-time variables are filled in. */
  public static final int SERVICE_NAME_LENGTH = 512;

  /** Allocations that one job asks for, over all its groups; and as many canaries. */
  public static final int COUNT = 50_000;

  /** Blocks of one kind side by side: groups in a job, tasks in a group, and so on. */
  public static final int REPEATS = 500;

  /** Blocks written in one job. */
  public static final int BLOCKS = 20_000;

  /** Items of lists and entries of maps, such as {@code args} and {@code meta}, in one job. */
  public static final int ENTRIES = 50_000;

  /** Levels of lists and objects inside a free-form value, such as a driver's config. */
  public static final int VALUE_DEPTH = 16;

  /** Characters in all of a job's values, after shared blocks are copied to each task. */
  public static final int TEXT = 4 * 1024 * 1024;

  /** Errors reported for one job. */
  public static final int ERRORS = 100;

  private Limits() {}
}
