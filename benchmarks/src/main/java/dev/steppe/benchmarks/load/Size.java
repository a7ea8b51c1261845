package dev.steppe.benchmarks.load;

import java.time.Duration;

/**
 * How large a run is.
 *
 * @param count the allocations of each job
 * @param hold the least time at full load
 */
record Size(int nodes, int jobs, int count, int queries, Duration hold) {
  /** The jobs that are added at full load. */
  int extraJobs() {
    return Math.ceilDiv(jobs, 10);
  }

  /** How many allocations fit on a node: all jobs, with a little room left for plans. */
  int roomOfNode() {
    return Math.ceilDiv((jobs + extraJobs()) * count, nodes) + 2;
  }
}
