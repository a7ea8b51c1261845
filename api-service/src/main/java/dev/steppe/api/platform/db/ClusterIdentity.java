package dev.steppe.api.platform.db;

import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** What sets this cluster apart from others: made once, by the first migration. */
@Component
public class ClusterIdentity {
  private final UUID id;
  private final byte[] planKey;

  ClusterIdentity(JdbcClient jdbc) {
    this.id = jdbc.sql("SELECT id FROM cluster").query(UUID.class).single();
    this.planKey =
        jdbc.sql("SELECT plan_key FROM cluster").query((row, _) -> row.getBytes(1)).single();
  }

  public UUID id() {
    return id;
  }

  /** The secret that saved plans are signed with. */
  public byte[] planKey() {
    return planKey.clone();
  }
}
