package dev.steppe.benchmarks.load;

import picocli.CommandLine.Option;

/** How large a run is. */
final class LoadSize {
  static final int LOST_EVERY = 10;

  @Option(names = "-nodes", paramLabel = "N", description = "Simulated nodes.")
  int nodes = 1_000;

  @Option(names = "-jobs", paramLabel = "N", description = "Jobs that fill the cluster.")
  int jobs = 500;

  @Option(names = "-count", paramLabel = "N", description = "Allocations of each job.")
  int count = 100;

  @Option(names = "-submitters", paramLabel = "N", description = "Clients that submit at one time.")
  int submitters = 16;

  @Option(names = "-queries", paramLabel = "N", description = "Blocking queries to keep open.")
  int queries = 2_000;

  @Option(names = "-hold", paramLabel = "SECONDS", description = "The least time at full load.")
  int holdSeconds = 45;

  @Option(
      names = "-pages",
      description =
          "Only fill the cluster, with jobs that have services, and time the dashboard's pages.")
  boolean pages;

  /** The jobs that are added at full load. */
  int extraJobs() {
    return Math.ceilDiv(jobs, 10);
  }

  /** The nodes that are lost at the end. */
  int lostNodes() {
    return nodes / LOST_EVERY;
  }

  /** How many allocations fit on a node: all jobs once those are lost, and a little for plans. */
  int roomOfNode() {
    return Math.ceilDiv((jobs + extraJobs()) * count, nodes - lostNodes()) + 2;
  }
}
