package dev.steppe.api.platform.watch;

import dev.steppe.core.cluster.JobKey;
import java.util.UUID;

/** Something that a blocking query can wait on. */
public record Topic(String name) {
  public static final Topic JOBS = new Topic("jobs");
  public static final Topic ALLOCATIONS = new Topic("allocations");
  public static final Topic EVALUATIONS = new Topic("evaluations");
  public static final Topic DEPLOYMENTS = new Topic("deployments");
  public static final Topic NODES = new Topic("nodes");

  /** Room that may have appeared: a node changed, or an allocation let go of its share. */
  public static final Topic CAPACITY = new Topic("capacity");

  /** A node, or what is held on one. */
  public static final Topic FLEET = new Topic("fleet");

  /** A job, and its versions, allocations, evaluations and deployments. */
  public static Topic job(JobKey job) {
    return new Topic("job/" + job.namespace() + "/" + job.id());
  }

  /** A node and its allocations. */
  public static Topic node(UUID node) {
    return new Topic("node/" + node);
  }

  /** What a node's agent must act on. Its own reports do not count. */
  public static Topic work(UUID node) {
    return new Topic("work/" + node);
  }
}
