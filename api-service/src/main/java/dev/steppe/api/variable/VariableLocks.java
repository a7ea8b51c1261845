package dev.steppe.api.variable;

import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.wire.variable.VariableView;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Takes, renews and gives up locks, each in a commit, so that all servers agree on the holder. */
@Component
public class VariableLocks {
  private final Variables variables;
  private final LockTable table;
  private final Commits commits;
  private final Clock clock;

  VariableLocks(Variables variables, LockTable table, Commits commits, Clock clock) {
    this.variables = variables;
    this.table = table;
    this.commits = commits;
    this.clock = clock;
  }

  /** Makes the variable if need be. With no items given, it keeps those that it has. */
  Variables.Written acquire(
      String namespace, String path, Map<String, String> items, LockRequest request) {
    VariableRules.checkPath(path);
    VariableRules.checkSize(items);
    return variables.write(
        namespace,
        path,
        null,
        request.holder(),
        commit -> {
          String id =
              table
                  .find(namespace, path, commit.now())
                  .map(VariableLock::id)
                  .orElseGet(() -> UUID.randomUUID().toString());
          var lock =
              new VariableLock(
                  id, request.ttl(), request.delay(), commit.now().plus(request.ttl()));
          table.save(namespace, path, lock);
          // Whoever may only write must not be shown the items that were kept.
          return variables
              .store(
                  commit,
                  "lock",
                  namespace,
                  path,
                  items.isEmpty() ? itemsOf(namespace, path) : items)
              .withItems(items.isEmpty() ? null : items)
              .withLock(lock.view(true));
        });
  }

  /** It wakes no reader, and is not audited. */
  Variables.Written renew(String namespace, String path, String holder) {
    return commits.callEvenOnHold(commit -> {
      VariableLock lock = held(commit, namespace, path, holder).renewedAt(commit.now());
      table.save(namespace, path, lock);
      VariableView variable = variables.find(namespace, path).orElseThrow();
      return new Variables.Written(
          true, variable.modifyIndex(), variable.withItems(null).withLock(lock.view(true)));
    });
  }

  /** Refused once the lock has run out, even if nobody else has taken it. */
  Variables.Written put(
      String namespace,
      String path,
      Map<String, String> items,
      @Nullable Long expected,
      String holder) {
    VariableRules.check(path, items);
    return variables.write(
        namespace,
        path,
        expected,
        holder,
        commit -> {
          VariableLock lock = held(commit, namespace, path, holder);
          return variables.store(commit, "put", namespace, path, items).withLock(lock.view(true));
        });
  }

  Variables.Written release(String namespace, String path, String holder) {
    return variables.write(
        namespace,
        path,
        null,
        holder,
        commit -> {
          held(commit, namespace, path, holder);
          table.delete(namespace, path);
          return variables
              .store(commit, "unlock", namespace, path, itemsOf(namespace, path))
              .withItems(null);
        });
  }

  /** A lock's ID lets one act as its holder, so only a management token is shown it. */
  List<VariableView> shown(List<VariableView> found, Caller caller) {
    Map<VariableRow.Key, VariableLock> locks = table.all(clock.instant());
    return found.stream()
        .map(variable -> {
          VariableLock lock = locks.get(new VariableRow.Key(variable.namespace(), variable.path()));
          return lock == null ? variable : variable.withLock(lock.view(caller.isManagement()));
        })
        .toList();
  }

  /** Whether only the holder of its lock may write it now. */
  public boolean isLocked(String namespace, String path) {
    return table.find(namespace, path, clock.instant()).isPresent();
  }

  private VariableLock held(Commit commit, String namespace, String path, String holder) {
    return table
        .find(namespace, path, commit.now())
        .filter(lock -> lock.isHeldBy(holder, commit.now()))
        .orElseThrow(() ->
            new Refusal(
                Refusal.Kind.CONFLICT,
                "The variable has no lock with this Lock.ID, or it has expired."));
  }

  private Map<String, String> itemsOf(String namespace, String path) {
    return variables.find(namespace, path).map(VariableView::items).orElse(Map.of());
  }
}
