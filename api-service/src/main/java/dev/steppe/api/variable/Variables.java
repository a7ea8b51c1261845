package dev.steppe.api.variable;

import dev.steppe.api.audit.Act;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.store.Columns;
import dev.steppe.api.store.Commit;
import dev.steppe.api.store.Commits;
import dev.steppe.api.store.Topic;
import dev.steppe.wire.variable.VariableView;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** Reads and writes variables. It does not ask who the caller is. */
@Component
public class Variables {
  /** Moves when any variable is written or purged. */
  public static final Topic ALL = new Topic("variables");

  private static final String METADATA =
      "namespace, path, create_index, modify_index, created_at, modified_at";
  private static final TypeReference<TreeMap<String, String>> ITEMS = new TypeReference<>() {};

  /**
   * What came of a write.
   *
   * @param applied false if the check-and-set index did not hold
   * @param variable as it now stands, or {@link VariableView#absent}
   */
  public record Written(boolean applied, long index, VariableView variable) {}

  private final JdbcClient jdbc;
  private final Commits commits;
  private final Keyring keyring;
  private final Namespaces namespaces;
  private final AuditTrail audit;

  Variables(
      JdbcClient jdbc, Commits commits, Keyring keyring, Namespaces namespaces, AuditTrail audit) {
    this.namespaces = namespaces;
    this.audit = audit;
    this.jdbc = jdbc;
    this.commits = commits;
    this.keyring = keyring;
  }

  /** Moves when this one is written or purged. */
  public static Topic topic(String namespace, String path) {
    return VariableRules.isPath(path) ? new Topic("variable/" + namespace + "/" + path) : ALL;
  }

  /** The variable with its items. */
  public Optional<VariableView> find(String namespace, String path) {
    if (!VariableRules.isPath(path)) {
      return Optional.empty();
    }
    return jdbc.sql("SELECT * FROM variable WHERE namespace = ? AND path = ?")
        .params(namespace, path)
        .query((row, _) -> {
          byte[] plain =
              keyring.open(namespace, path, row.getString("key_id"), row.getBytes("sealed"));
          return metadata(row).withItems(JsonMapper.shared().readValue(plain, ITEMS));
        })
        .optional();
  }

  /** Those whose path starts with the prefix, without items. The namespace may be {@code *}. */
  public List<VariableView> list(String namespace, String prefix) {
    if (!prefix.isEmpty() && !VariableRules.isPath(prefix)) {
      return List.of();
    }
    return jdbc.sql(
            "SELECT %s FROM variable WHERE ? IN (namespace, '*') AND starts_with(path, ?) ORDER BY namespace, path"
                .formatted(METADATA))
        .params(namespace, prefix)
        .query((row, _) -> metadata(row))
        .list();
  }

  /**
   * Makes or replaces a variable.
   *
   * @param expected its ModifyIndex, 0 if it must not exist, or null to write in any case
   */
  public Written put(
      String namespace, String path, Map<String, String> items, @Nullable Long expected) {
    VariableRules.check(path, items);
    byte[] sealed = keyring.seal(namespace, path, JsonMapper.shared().writeValueAsBytes(items));
    return write(
        namespace,
        path,
        expected,
        commit -> {
          namespaces.require(namespace);
          requireEveryKey();
          audit.record(
              commit,
              new Act(
                  Act.Kind.VARIABLE,
                  "put",
                  namespace,
                  path,
                  "Items " + new TreeSet<>(items.keySet())));
          return store(commit, namespace, path, sealed).withItems(new TreeMap<>(items));
        });
  }

  /** Deletes a variable, if there is one. This needs no key. */
  public Written purge(String namespace, String path, @Nullable Long expected) {
    VariableView absent = VariableView.absent(namespace, path);
    if (!VariableRules.isPath(path)) {
      return new Written(expected == null || expected == 0, 0, absent);
    }
    return write(
        namespace,
        path,
        expected,
        commit -> {
          int deleted =
              jdbc.sql("DELETE FROM variable WHERE namespace = ? AND path = ?")
                  .params(namespace, path)
                  .update();
          if (deleted > 0) {
            audit.record(commit, new Act(Act.Kind.VARIABLE, "purge", namespace, path, ""));
          }
          return absent;
        });
  }

  private Written write(
      String namespace,
      String path,
      @Nullable Long expected,
      Function<Commit, VariableView> change) {
    return commits.call(commit -> {
      if (expected != null) {
        VariableView current = find(namespace, path).orElse(VariableView.absent(namespace, path));
        if (current.modifyIndex() != expected) {
          return new Written(false, current.modifyIndex(), current);
        }
      }
      commit.touch(ALL, topic(namespace, path));
      return new Written(true, commit.index(), change.apply(commit));
    });
  }

  /** A server with the wrong key must not write what the others could not read. */
  private void requireEveryKey() {
    jdbc.sql("SELECT key_id FROM variable WHERE key_id <> ALL (?) LIMIT 1")
        .param(keyring.ids().toArray(String[]::new))
        .query(String.class)
        .optional()
        .ifPresent(keyId -> {
          throw Keyring.lacking(keyId);
        });
  }

  private VariableView store(Commit commit, String namespace, String path, byte[] sealed) {
    return jdbc.sql(
            """
            INSERT INTO variable VALUES (:namespace, :path, :key, :sealed, :index, :index, :now, :now)
            ON CONFLICT (namespace, path) DO UPDATE
            SET key_id = :key, sealed = :sealed, modify_index = :index, modified_at = :now
            RETURNING *\
            """)
        .param("namespace", namespace)
        .param("path", path)
        .param("key", keyring.currentId())
        .param("sealed", sealed)
        .param("index", commit.index())
        .param("now", Columns.timestamp(commit.now()))
        .query((row, _) -> metadata(row))
        .single();
  }

  private static VariableView metadata(ResultSet row) throws SQLException {
    return new VariableView(
        row.getString("namespace"),
        row.getString("path"),
        row.getLong("create_index"),
        row.getLong("modify_index"),
        ChronoUnit.NANOS.between(Instant.EPOCH, Columns.instant(row, "created_at")),
        ChronoUnit.NANOS.between(Instant.EPOCH, Columns.instant(row, "modified_at")),
        null);
  }
}
