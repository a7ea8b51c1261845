package dev.steppe.api.server;

import dev.steppe.api.platform.auth.Caller;
import dev.steppe.wire.cluster.MetricsBuilder;

/** A part of {@code /v1/metrics} that describes the whole cluster. */
interface MetricSource {
  /**
   * Adds only what the caller may read.
   *
   * @param host the name of this server
   */
  void addTo(MetricsBuilder metrics, Caller caller, String host);
}
