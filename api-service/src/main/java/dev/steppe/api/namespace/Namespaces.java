package dev.steppe.api.namespace;

import dev.steppe.api.audit.Act;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.store.Columns;
import dev.steppe.api.store.Commit;
import dev.steppe.api.store.Commits;
import dev.steppe.api.store.Documents;
import dev.steppe.api.store.Labels;
import dev.steppe.api.store.Refusal;
import dev.steppe.api.store.Stored;
import dev.steppe.api.store.Topic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads, makes and deletes namespaces. */
@Component
public class Namespaces {
  public static final Topic TOPIC = new Topic("namespaces");

  private static final String DEFAULT = "default";

  private final JdbcClient jdbc;
  private final Commits commits;
  private final AuditTrail audit;

  Namespaces(JdbcClient jdbc, Commits commits, AuditTrail audit) {
    this.jdbc = jdbc;
    this.commits = commits;
    this.audit = audit;
  }

  /** In order of name. */
  public List<Stored<Namespace>> list() {
    return where("true");
  }

  public Optional<Stored<Namespace>> find(String name) {
    return where("name = ?", name).stream().findFirst();
  }

  /** Refuses a missing namespace. Called within a commit, it holds until the commit ends. */
  public void require(String name) {
    if (find(name).isEmpty()) {
      throw new Refusal(
          Refusal.Kind.INVALID,
          "Namespace \"%s\" does not exist. Make it with `steppe namespace apply %s`."
              .formatted(name, name));
    }
  }

  /** Makes or changes a namespace, and returns the index at which it is so. */
  public long apply(Namespace namespace) {
    Labels.checkName("namespace", namespace.name());
    Labels.checkText("description", namespace.description());
    return find(namespace.name())
        .filter(stored -> stored.value().equals(namespace))
        .map(Stored::modifyIndex)
        .orElseGet(() -> commits.run(commit -> save(commit, namespace)));
  }

  /** Deletes a namespace in which nothing runs and no variable is kept. */
  public long delete(String name) {
    if (name.equals(DEFAULT)) {
      throw new Refusal(Refusal.Kind.INVALID, "The default namespace cannot be deleted.");
    }
    return commits.run(commit -> {
      if (find(name).isEmpty()) {
        throw Refusal.notFound("Namespace");
      }
      refuseIfAny(
          name,
          "SELECT id FROM job WHERE namespace = ? AND status <> 'DEAD' LIMIT 1",
          "non-terminal jobs");
      refuseIfAny(name, "SELECT path FROM variable WHERE namespace = ? LIMIT 1", "variables");
      jdbc.sql("DELETE FROM namespace WHERE name = ?").param(name).update();
      commit.touch(TOPIC);
      audit.record(commit, new Act(Act.Kind.NAMESPACE, "delete", "", name, ""));
    });
  }

  private void refuseIfAny(String name, String occupants, String what) {
    jdbc.sql(occupants)
        .param(name)
        .query(String.class)
        .optional()
        .ifPresent(one -> {
          throw new Refusal(
              Refusal.Kind.CONFLICT,
              "Namespace \"%s\" has %s, such as \"%s\", so it was not deleted."
                  .formatted(name, what, one));
        });
  }

  private void save(Commit commit, Namespace namespace) {
    Optional<Namespace> before = find(namespace.name()).map(Stored::value);
    jdbc.sql(
            """
            INSERT INTO namespace VALUES (:name, :state::json, :index, :index, :now, :now)
            ON CONFLICT (name) DO UPDATE SET state = :state::json, modify_index = :index, modified_at = :now\
            """)
        .param("name", namespace.name())
        .param("state", Documents.write(namespace))
        .param("index", commit.index())
        .param("now", Columns.timestamp(commit.now()))
        .update();
    commit.touch(TOPIC);
    audit.record(
        commit,
        new Act(
            Act.Kind.NAMESPACE,
            before.isEmpty() ? "create" : "update",
            "",
            namespace.name(),
            "",
            Act.Edit.between(before.map(Namespaces::fields).orElse(Map.of()), fields(namespace))));
  }

  private static Map<String, String> fields(Namespace namespace) {
    Map<String, String> fields = new HashMap<>(Map.of("description", namespace.description()));
    namespace.meta().forEach((key, value) -> fields.put("meta[\"%s\"]".formatted(key), value));
    return fields;
  }

  private List<Stored<Namespace>> where(String condition, Object... arguments) {
    return jdbc.sql("SELECT * FROM namespace WHERE %s ORDER BY name".formatted(condition))
        .params(arguments)
        .query((row, _) ->
            Columns.stored(row, Documents.read(row.getString("state"), Namespace.class)))
        .list();
  }
}
