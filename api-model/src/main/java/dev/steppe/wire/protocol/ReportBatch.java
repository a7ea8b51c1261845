package dev.steppe.wire.protocol;

import dev.steppe.core.cluster.Report;
import java.util.Map;
import java.util.UUID;

/** The latest report of each allocation that changed. Sending one twice does no harm. */
public record ReportBatch(Map<UUID, Report> reports) {
  public ReportBatch {
    reports = Map.copyOf(reports);
  }
}
