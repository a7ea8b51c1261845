package dev.steppe.api.service;

import dev.steppe.core.consul.Write;
import dev.steppe.jobspec.diff.SecretMasking;
import dev.steppe.wire.service.ServiceStatus.ConsulWrite;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads the sync loops' record of their writes to Consul, and offers its totals as metrics. */
@Component
class WriteLog implements MeterBinder {
  private final JdbcClient jdbc;

  WriteLog(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  /** Newest first. An orphan belongs to no namespace, and shows in all. */
  List<ConsulWrite> about(String namespace, String serviceName, int limit) {
    return jdbc.sql(
            """
            SELECT * FROM consul_write
            WHERE service_name = ? AND coalesce(namespace = ?, true) ORDER BY id DESC LIMIT ?\
            """)
        .params(ServiceInstances.nameColumn(serviceName), namespace, limit)
        .query((row, _) ->
            new ConsulWrite(
                row.getObject("written_at", OffsetDateTime.class).toInstant(),
                row.getString("service_id"),
                row.getString("service_name"),
                row.getObject("allocation_id", UUID.class),
                row.getString("action"),
                row.getString("cause"),
                SecretMasking.scrub(row.getString("detail")),
                Objects.requireNonNullElse(row.getString("error"), "")))
        .list();
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    for (Write.Cause cause : Write.Cause.values()) {
      String name = cause.name().toLowerCase(Locale.ROOT);
      for (boolean failed : List.of(false, true)) {
        FunctionCounter.builder("steppe.consul.writes", this, log -> log.total(name, failed))
            .description("Writes to Consul by all of the cluster's nodes and sync workers")
            .tags("cause", name, "outcome", failed ? "failed" : "accepted")
            .register(registry);
      }
    }
  }

  private long total(String cause, boolean failed) {
    return jdbc.sql("SELECT total FROM consul_write_total WHERE cause = ? AND failed = ?")
        .params(cause, failed)
        .query(Long.class)
        .optional()
        .orElse(0L);
  }
}
