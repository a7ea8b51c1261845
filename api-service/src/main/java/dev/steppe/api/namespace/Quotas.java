package dev.steppe.api.namespace;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.NameRules;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.stereotype.Component;

/** Reads, makes and deletes quotas. */
@Component
public class Quotas {
  public static final Topic TOPIC = new Topic("quotas");

  private final QuotaRows rows;
  private final Namespaces namespaces;
  // Looked up late, because the listeners ask for quotas.
  private final ObjectProvider<QuotaListener> listeners;
  private final Commits commits;
  private final AuditTrail audit;

  Quotas(
      QuotaRows rows,
      Namespaces namespaces,
      ObjectProvider<QuotaListener> listeners,
      Commits commits,
      AuditTrail audit) {
    this.rows = rows;
    this.namespaces = namespaces;
    this.listeners = listeners;
    this.commits = commits;
    this.audit = audit;
  }

  /** In order of name. */
  public List<Stored<Quota>> list() {
    return rows.findByOrderByName().stream().map(QuotaRow::read).toList();
  }

  public Stored<Quota> get(String name) {
    return find(name).orElseThrow(() -> Refusal.notFound("Quota"));
  }

  public Optional<Quota> of(String namespace) {
    return namespaces
        .find(namespace)
        .map(found -> found.value().quota())
        .filter(name -> !name.isEmpty())
        .flatMap(this::find)
        .map(Stored::value);
  }

  /** Makes or changes a quota, and returns the index at which it is so. */
  public long apply(Quota quota) {
    NameRules.checkName("quota", quota.name());
    NameRules.checkText("description", quota.description());
    return find(quota.name())
        .filter(stored -> stored.value().equals(quota))
        .map(Stored::modifyIndex)
        .orElseGet(() -> commits.runEvenOnHold(commit -> save(commit, quota)));
  }

  public long delete(String name) {
    return commits.runEvenOnHold(commit -> {
      get(name);
      if (!namespaces.withQuota(name).isEmpty()) {
        throw new Refusal(
            Refusal.Kind.CONFLICT,
            "Quota \"%s\" is that of a namespace, so it was not deleted.".formatted(name));
      }
      rows.deleteById(name);
      commit.touch(TOPIC);
      audit.record(commit, new AuditEvent(AuditEvent.Kind.SYSTEM, "delete-quota", "", name, ""));
    });
  }

  private Optional<Stored<Quota>> find(String name) {
    return rows.findById(name).map(QuotaRow::read);
  }

  private void save(Commit commit, Quota quota) {
    Optional<Quota> before = find(quota.name()).map(Stored::value);
    QuotaRow row = rows.findById(quota.name()).orElseGet(QuotaRow::new);
    row.name = quota.name();
    row.write(commit, quota);
    rows.save(row);
    commit.touch(TOPIC);
    listeners.forEach(listener -> listener.quotasChanged(commit));
    audit.record(
        commit,
        new AuditEvent(
            AuditEvent.Kind.SYSTEM,
            before.isEmpty() ? "create-quota" : "update-quota",
            "",
            quota.name(),
            "",
            AuditEvent.Edit.between(before.map(Quotas::fields).orElse(Map.of()), fields(quota))));
  }

  private static Map<String, String> fields(Quota quota) {
    return Map.of(
        "description",
        quota.description(),
        "cpu",
        Integer.toString(quota.cpuMhz()),
        "memory",
        Integer.toString(quota.memoryMb()));
  }
}
