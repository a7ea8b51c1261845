package dev.steppe.api.variable;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Stored;
import java.util.List;
import org.springframework.stereotype.Component;

/**
 * Re-encrypts every variable under a new key, a few at a time. Their indexes stay, so no template
 * notices.
 */
@Component
class KeyRotation {
  private final VariableRows rows;
  private final Keyring keyring;
  private final RootKeys rootKeys;
  private final Commits commits;
  private final AuditTrail audit;
  private final List<RotationListener> listeners;

  KeyRotation(
      VariableRows rows,
      Keyring keyring,
      RootKeys rootKeys,
      Commits commits,
      AuditTrail audit,
      List<RotationListener> listeners) {
    this.listeners = listeners;
    this.rows = rows;
    this.keyring = keyring;
    this.rootKeys = rootKeys;
    this.commits = commits;
    this.audit = audit;
  }

  /**
   * Returns the new key once no variable needs an older one. If it is cut off, all stay readable.
   */
  Stored<String> rotate() {
    Stored<String> key =
        commits.call(commit -> {
          rows.findKeyIds().forEach(rootKeys::load);
          Stored<String> added = rootKeys.add(commit);
          listeners.forEach(listener -> listener.rootKeyRotated(commit));
          audit.record(
              commit, new AuditEvent(AuditEvent.Kind.SYSTEM, "rotate-key", "", added.value(), ""));
          return added;
        });
    boolean done = false;
    while (!done) {
      done = commits.call(_ -> reencryptSome());
    }
    return key;
  }

  private boolean reencryptSome() {
    String active = rootKeys.active();
    List<VariableRow> older = rows.findFirst100ByKeyIdNot(active);
    for (VariableRow row : older) {
      byte[] plain = keyring.open(row.namespace, row.path, rootKeys.load(row.keyId), row.sealed);
      row.sealed = keyring.seal(row.namespace, row.path, active, plain);
      row.keyId = active;
      rows.save(row);
    }
    if (older.isEmpty()) {
      rootKeys.keepOnly(active);
    }
    return older.isEmpty();
  }
}
