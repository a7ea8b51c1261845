package dev.steppe.api.pool;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.namespace.PoolRules;
import dev.steppe.api.node.NodeListener;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.NameRules;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Node;
import dev.steppe.jobspec.text.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;

/** Reads, makes and deletes node pools. One that a node names comes to exist, and outlasts it. */
@Component
public class NodePools implements NodeListener {
  static final Topic TOPIC = new Topic("node-pools");
  private static final Pattern NAME = Pattern.compile("[a-zA-Z0-9_-]{1,128}");

  private final NodePoolRows rows;
  private final Nodes nodes;
  private final Jobs jobs;
  private final Namespaces namespaces;
  private final Commits commits;
  private final AuditTrail audit;

  NodePools(
      NodePoolRows rows,
      Nodes nodes,
      Jobs jobs,
      Namespaces namespaces,
      Commits commits,
      AuditTrail audit) {
    this.rows = rows;
    this.nodes = nodes;
    this.jobs = jobs;
    this.namespaces = namespaces;
    this.commits = commits;
    this.audit = audit;
  }

  public List<String> names() {
    return list().stream().map(pool -> pool.value().name()).toList();
  }

  List<Stored<NodePool>> list() {
    return rows.findByOrderByName().stream().map(NodePoolRow::read).toList();
  }

  Stored<NodePool> get(String name) {
    return find(name).orElseThrow(() -> Refusal.notFound("node pool"));
  }

  /** Returns the index at which the pool is so. */
  long apply(NodePool pool) {
    refuseBuiltIn(pool.name());
    NameRules.checkText("description", pool.description());
    Optional<Stored<NodePool>> known = find(pool.name());
    if (known.isEmpty() && !NAME.matcher(pool.name()).matches()) {
      throw Refusal.invalid(
          "Invalid pool name %s: use 1 to 128 letters, digits, dashes and underscores."
              .formatted(Names.quoted(pool.name())));
    }
    return known
        .filter(stored -> stored.value().equals(pool))
        .map(Stored::modifyIndex)
        .orElseGet(() ->
            commits.runEvenOnHold(commit -> {
              Optional<NodePool> before = find(pool.name()).map(Stored::value);
              save(commit, pool);
              audit.record(
                  commit,
                  new AuditEvent(
                      AuditEvent.Kind.NODE,
                      before.isEmpty() ? "create-pool" : "update-pool",
                      "",
                      pool.name(),
                      "",
                      AuditEvent.Edit.between(
                          before.map(NodePools::fields).orElse(Map.of()), fields(pool))));
            }));
  }

  long delete(String name) {
    refuseBuiltIn(name);
    return commits.runEvenOnHold(commit -> {
      get(name);
      use(name)
          .ifPresent(use -> {
            throw new Refusal(
                Refusal.Kind.CONFLICT,
                "Node pool %s %s, so it was not deleted.".formatted(Names.quoted(name), use));
          });
      rows.deleteById(name);
      commit.touch(TOPIC);
      audit.record(commit, new AuditEvent(AuditEvent.Kind.NODE, "delete-pool", "", name, ""));
    });
  }

  @Override
  public void nodesChanged(Commit commit, List<Node> changed) {
    changed.stream()
        .map(node -> node.profile().pool())
        .distinct()
        .filter(name -> find(name).isEmpty())
        .forEach(name -> save(commit, new NodePool(name, "", Map.of())));
  }

  /** Names nothing, as the caller may have no right to know of nodes, jobs or namespaces. */
  private Optional<String> use(String name) {
    if (nodes.list("").stream().anyMatch(stored -> stored.node().profile().pool().equals(name))) {
      return Optional.of("has nodes");
    }
    if (namespaces.list().stream()
        .anyMatch(stored -> stored.value().pools().defaultPool().equals(name))) {
      return Optional.of("is the default of a namespace");
    }
    return jobs.list(NamespaceScope.ALL, "")
        .filter(job -> job.status() != JobState.Status.DEAD && job.job().nodePool().equals(name))
        .findAny()
        .map(_ -> "has non-terminal jobs");
  }

  private Optional<Stored<NodePool>> find(String name) {
    return rows.findById(name).map(NodePoolRow::read);
  }

  private void save(Commit commit, NodePool pool) {
    NodePoolRow row = rows.findById(pool.name()).orElseGet(NodePoolRow::new);
    row.name = pool.name();
    row.write(commit, pool);
    rows.save(row);
    commit.touch(TOPIC);
  }

  private static void refuseBuiltIn(String name) {
    if (name.equals(PoolRules.ALL) || name.equals(PoolRules.DEFAULT)) {
      throw Refusal.invalid(
          "The node pool \"%s\" is built in, and cannot be changed or deleted.".formatted(name));
    }
  }

  private static Map<String, String> fields(NodePool pool) {
    Map<String, String> fields = new HashMap<>(Map.of("description", pool.description()));
    pool.meta().forEach((key, value) -> fields.put("meta[\"%s\"]".formatted(key), value));
    return fields;
  }
}
