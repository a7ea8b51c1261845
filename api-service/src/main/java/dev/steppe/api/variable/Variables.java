package dev.steppe.api.variable;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.namespace.NamespaceOccupant;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.wire.variable.VariableView;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** Reads and writes variables. It does not ask who the caller is. */
@Component
public class Variables implements NamespaceOccupant {
  /** Moves when any variable is written or purged. */
  public static final Topic ALL = new Topic("variables");

  private static final TypeReference<TreeMap<String, String>> ITEMS = new TypeReference<>() {};

  /**
   * What came of a write.
   *
   * @param applied false if the check-and-set index did not hold, or another has the lock
   * @param variable as it now stands, or {@link VariableView#absent}
   */
  public record Written(boolean applied, long index, VariableView variable) {}

  private final VariableRows rows;
  private final LockTable locks;
  private final Commits commits;
  private final Keyring keyring;
  private final RootKeys rootKeys;
  private final Namespaces namespaces;
  private final AuditTrail audit;

  Variables(
      VariableRows rows,
      LockTable locks,
      Commits commits,
      Keyring keyring,
      RootKeys rootKeys,
      Namespaces namespaces,
      AuditTrail audit) {
    this.namespaces = namespaces;
    this.audit = audit;
    this.rows = rows;
    this.locks = locks;
    this.commits = commits;
    this.keyring = keyring;
    this.rootKeys = rootKeys;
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
    return rows.findById(new VariableRow.Key(namespace, path))
        .map(row -> {
          byte[] plain = keyring.open(namespace, path, rootKeys.load(row.keyId), row.sealed);
          return row.metadata().view().withItems(JsonMapper.shared().readValue(plain, ITEMS));
        });
  }

  /** Those whose path starts with the prefix, without items. The namespace may be {@code *}. */
  public List<VariableView> list(String namespace, String prefix) {
    if (!prefix.isEmpty() && !VariableRules.isPath(prefix)) {
      return List.of();
    }
    List<VariableRows.Metadata> found =
        namespace.equals(NamespaceScope.ALL)
            ? rows.findByPathStartingWithOrderByNamespaceAscPathAsc(prefix)
            : rows.findByNamespaceAndPathStartingWithOrderByPath(namespace, prefix);
    return found.stream()
        .filter(each -> !each.namespace().equals(SealedValues.NAMESPACE))
        .map(VariableRows.Metadata::view)
        .toList();
  }

  @Override
  public Optional<String> remainsIn(String namespace) {
    return rows.findFirstByNamespace(namespace)
        .map(one -> "variables, such as \"%s\"".formatted(one.path()));
  }

  /**
   * Makes or replaces a variable.
   *
   * @param expected its ModifyIndex, 0 if it must not exist, or null to write in any case
   */
  public Written put(
      String namespace, String path, Map<String, String> items, @Nullable Long expected) {
    VariableRules.check(path, items);
    return write(
        namespace, path, expected, "", commit -> store(commit, "put", namespace, path, items));
  }

  VariableView store(
      Commit commit, String verb, String namespace, String path, Map<String, String> items) {
    namespaces.require(namespace);
    requireEveryKey();
    audit.record(
        commit,
        new AuditEvent(
            AuditEvent.Kind.VARIABLE,
            verb,
            namespace,
            path,
            "Items " + new TreeSet<>(items.keySet())));
    var key = new VariableRow.Key(namespace, path);
    VariableRow row = rows.findById(key).orElseGet(VariableRow::new);
    String keyId = rootKeys.active();
    byte[] plain = JsonMapper.shared().writeValueAsBytes(items);
    return rows.save(row.write(commit, key, keyId, keyring.seal(namespace, path, keyId, plain)))
        .metadata()
        .view()
        .withItems(new TreeMap<>(items));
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
        "",
        commit -> {
          var key = new VariableRow.Key(namespace, path);
          if (rows.existsById(key)) {
            rows.deleteById(key);
            locks.delete(namespace, path);
            audit.record(
                commit, new AuditEvent(AuditEvent.Kind.VARIABLE, "purge", namespace, path, ""));
          }
          return absent;
        });
  }

  Written write(
      String namespace,
      String path,
      @Nullable Long expected,
      String holder,
      Function<Commit, VariableView> change) {
    return commits.callEvenOnHold(commit -> {
      if (locks
          .find(namespace, path, commit.now())
          .filter(lock -> !lock.isHeldBy(holder, commit.now()))
          .isPresent()) {
        return new Written(false, 0, VariableView.absent(namespace, path));
      }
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
  void requireEveryKey() {
    List<String> inUse = rows.findKeyIds();
    inUse.forEach(rootKeys::load);
    if (inUse.isEmpty()) {
      rootKeys.dropUnreadable();
    }
  }
}
