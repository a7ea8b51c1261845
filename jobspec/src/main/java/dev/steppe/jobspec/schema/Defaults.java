package dev.steppe.jobspec.schema;

import dev.steppe.jobspec.job.JobType;

/** Blocks in which every field has its declared default. */
public final class Defaults {
  private Defaults() {}

  /** The block as a service job would get it from an empty body. */
  public static <R extends Record> R of(Class<R> type) {
    return type.cast(of(BlockType.of(type), JobType.SERVICE));
  }

  /** The block as a job of that type would get it from an empty body. */
  public static Record of(BlockType type, JobType jobType) {
    return type.create(field ->
        field.shape() == Shape.BLOCK && !field.nullable()
            ? of(field.block(), jobType)
            : field.defaultValue(jobType));
  }
}
