package dev.steppe.api.service;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@Allow(Who.MANAGERS)
@RestController
@Tag(name = "Services")
class ServiceShareController {
  private static final String SHARE = "/v1/steppe/service/{name}/share";

  private final JdbcClient jdbc;
  private final Commits commits;
  private final Namespaces namespaces;
  private final AuditTrail audit;

  ServiceShareController(
      JdbcClient jdbc, Commits commits, Namespaces namespaces, AuditTrail audit) {
    this.jdbc = jdbc;
    this.commits = commits;
    this.namespaces = namespaces;
    this.audit = audit;
  }

  @Operation(summary = "Let a namespace register a Consul service name that another has")
  @WriteMapping(SHARE)
  ResponseEntity<Void> shareServiceName(@PathVariable String name, NamespaceScope scope) {
    return Responses.done(
        commits.run(commit -> {
          namespaces.require(scope.namespace());
          change(
              commit,
              "share-service",
              "INSERT INTO service_share VALUES (?, ?) ON CONFLICT DO NOTHING",
              name,
              scope);
        }));
  }

  @Operation(summary = "Take that back, once the namespace has no job that registered the name")
  @DeleteMapping(SHARE)
  ResponseEntity<Void> unshareServiceName(@PathVariable String name, NamespaceScope scope) {
    return Responses.done(
        commits.run(commit -> {
          jdbc.sql("SELECT job_id FROM service_claim WHERE name = ? AND namespace = ? LIMIT 1")
              .params(ServiceNames.normal(name), scope.namespace())
              .query(String.class)
              .optional()
              .ifPresent(job -> {
                throw new Refusal(
                    Refusal.Kind.CONFLICT,
                    "Job \"%s\" has registered this name. Purge it first.".formatted(job));
              });
          change(
              commit,
              "unshare-service",
              "DELETE FROM service_share WHERE name = ? AND namespace = ?",
              name,
              scope);
        }));
  }

  private void change(Commit commit, String verb, String sql, String name, NamespaceScope scope) {
    if (jdbc.sql(sql).params(ServiceNames.normal(name), scope.namespace()).update() > 0) {
      audit.record(
          commit,
          new AuditEvent(
              AuditEvent.Kind.NAMESPACE, verb, "", scope.namespace(), "Service " + name));
    }
  }
}
