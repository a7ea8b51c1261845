package dev.steppe.api.namespace;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.NameRules;
import dev.steppe.jobspec.driver.Drivers;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.JobFile;
import dev.steppe.jobspec.job.Network;
import dev.steppe.jobspec.text.Names;
import dev.steppe.wire.cluster.NamespaceView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads, makes and deletes namespaces. */
@Component
public class Namespaces {
  public static final Topic TOPIC = new Topic("namespaces");

  private final NamespaceRows rows;
  private final JdbcClient jdbc;
  // Looked up late, because the occupants ask for their namespaces.
  private final ObjectProvider<NamespaceOccupant> occupants;
  private final ObjectProvider<QuotaListener> listeners;
  private final QuotaRows quotas;
  private final Commits commits;
  private final AuditTrail audit;

  Namespaces(
      NamespaceRows rows,
      JdbcClient jdbc,
      ObjectProvider<NamespaceOccupant> occupants,
      ObjectProvider<QuotaListener> listeners,
      QuotaRows quotas,
      Commits commits,
      AuditTrail audit) {
    this.rows = rows;
    this.jdbc = jdbc;
    this.occupants = occupants;
    this.listeners = listeners;
    this.quotas = quotas;
    this.commits = commits;
    this.audit = audit;
  }

  /** In order of name. */
  public List<Stored<Namespace>> list() {
    return rows.findByOrderByName().stream().map(NamespaceRow::read).toList();
  }

  /** Not through JPA, since every decision about a job asks, some under the commit lock. */
  public Optional<Stored<Namespace>> find(String name) {
    return jdbc.sql("SELECT * FROM namespace WHERE name = ?")
        .param(name)
        .query((row, _) ->
            Columns.stored(row, Documents.read(row.getString("state"), Namespace.class)))
        .optional();
  }

  /** Refuses a missing namespace. Called within a commit, it holds until the commit ends. */
  public void require(String name) {
    if (find(name).isEmpty()) {
      throw Refusal.invalid(
          "Namespace \"%s\" does not exist. Make it with `steppe namespace apply %s`."
              .formatted(name, name));
    }
  }

  /** The names of the namespaces that share a quota. */
  public List<String> withQuota(String quota) {
    return list().stream()
        .map(Stored::value)
        .filter(each -> each.quota().equals(quota))
        .map(Namespace::name)
        .toList();
  }

  /** The file's job, in its namespace's default pool unless it names one. */
  public Job withDefaultPool(JobFile file) {
    Job job = file.job();
    return file.namesPool()
        ? job
        : find(job.namespace())
            .map(found -> Copy.with(job, Job::nodePool, found.value().pools().defaultPool()))
            .orElse(job);
  }

  /** Makes or changes a namespace, and returns the index at which it is so. */
  public long apply(Namespace namespace) {
    NameRules.checkName("namespace", namespace.name());
    NameRules.checkText("description", namespace.description());
    namespace.pools().check();
    namespace.drivers().check("driver", name -> Drivers.named(name).isPresent());
    namespace
        .networkModes()
        .check(
            "network mode",
            mode -> mode.matches("host|bridge|none|cni/" + Network.Cni.NAME.pattern()));
    if (namespace.requiresApproval()
        && !"required".equals(namespace.meta().get(NamespaceView.APPROVAL))) {
      throw Refusal.invalid(
          "The meta key %s takes only the value \"required\". Remove it to require no approval."
              .formatted(NamespaceView.APPROVAL));
    }
    return find(namespace.name())
        .filter(stored -> stored.value().equals(namespace))
        .map(Stored::modifyIndex)
        .orElseGet(() -> commits.runEvenOnHold(commit -> save(commit, namespace)));
  }

  /** Makes a namespace that is missing, within a commit. */
  public void ensure(Commit commit, String name) {
    if (find(name).isEmpty()) {
      NameRules.checkName("namespace", name);
      save(commit, new Namespace(name, "", Map.of()));
    }
  }

  /** Deletes a namespace in which nothing runs and no variable is kept. */
  public long delete(String name) {
    if (name.equals(Job.DEFAULT_NAMESPACE)) {
      throw Refusal.invalid("The default namespace cannot be deleted.");
    }
    return commits.runEvenOnHold(commit -> {
      if (find(name).isEmpty()) {
        throw Refusal.notFound("Namespace");
      }
      occupants
          .orderedStream()
          .flatMap(occupant -> occupant.remainsIn(name).stream())
          .findFirst()
          .ifPresent(remains -> {
            throw new Refusal(
                Refusal.Kind.CONFLICT,
                "Namespace \"%s\" has %s, so it was not deleted.".formatted(name, remains));
          });
      rows.deleteById(name);
      commit.touch(TOPIC);
      audit.record(commit, new AuditEvent(AuditEvent.Kind.NAMESPACE, "delete", "", name, ""));
    });
  }

  private void save(Commit commit, Namespace namespace) {
    Optional<Namespace> before = find(namespace.name()).map(Stored::value);
    if (!namespace.quota().equals(before.map(Namespace::quota).orElse(""))) {
      if (!namespace.quota().isEmpty() && !quotas.existsById(namespace.quota())) {
        throw Refusal.invalid(
            "Quota %s does not exist. `steppe quota apply -help` says how to make it."
                .formatted(Names.quoted(namespace.quota())));
      }
      listeners.forEach(listener -> listener.quotasChanged(commit));
    }
    NamespaceRow row = rows.findById(namespace.name()).orElseGet(NamespaceRow::new);
    row.name = namespace.name();
    row.write(commit, namespace);
    rows.saveAndFlush(row);
    commit.touch(TOPIC);
    audit.record(
        commit,
        new AuditEvent(
            AuditEvent.Kind.NAMESPACE,
            before.isEmpty() ? "create" : "update",
            "",
            namespace.name(),
            "",
            AuditEvent.Edit.between(
                fields(before.orElseGet(() -> new Namespace("", "", Map.of()))),
                fields(namespace))));
  }

  private static Map<String, String> fields(Namespace namespace) {
    Map<String, String> fields = new HashMap<>(Map.of("description", namespace.description()));
    namespace.meta().forEach((key, value) -> fields.put("meta[\"%s\"]".formatted(key), value));
    List<String> allowed = namespace.pools().allowed();
    fields.put("quota", namespace.quota());
    fields.put("node_pool_config.default", namespace.pools().defaultPool());
    fields.put("node_pool_config.allowed", allowed == null ? "" : allowed.toString());
    fields.put("node_pool_config.denied", namespace.pools().denied().toString());
    fields.put("enabled_task_drivers", namespace.drivers().enabled().toString());
    fields.put("disabled_task_drivers", namespace.drivers().disabled().toString());
    fields.put("enabled_network_modes", namespace.networkModes().enabled().toString());
    fields.put("disabled_network_modes", namespace.networkModes().disabled().toString());
    return fields;
  }
}
