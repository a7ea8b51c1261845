package dev.steppe.api.job;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Report;
import java.util.Locale;

/** An allocation's state in the one word that Nomad's clients show. */
public enum ClientStatus {
  PENDING,
  RUNNING,
  COMPLETE,
  FAILED,
  LOST,
  UNKNOWN;

  public static ClientStatus of(Allocation allocation) {
    Report.Status reported = allocation.report().status();
    return switch (allocation.intent().presence()) {
      case LOST -> LOST;
      case UNKNOWN -> reported.ended() ? of(reported) : UNKNOWN;
      case PRESENT -> of(reported);
    };
  }

  private static ClientStatus of(Report.Status reported) {
    return switch (reported) {
      case PENDING -> PENDING;
      case RUNNING -> RUNNING;
      case COMPLETE -> COMPLETE;
      case FAILED -> FAILED;
    };
  }

  public String wireName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
