package dev.steppe.api.variable;

import dev.steppe.api.platform.db.Commit;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * Secrets that, like variables, could not be made again. They are rows of the variables' table, in
 * a namespace and under paths that no variable can have, so their key is never dropped as unused.
 */
@Component
public class SealedValues {
  static final String NAMESPACE = "";

  private final VariableRows rows;
  private final Variables variables;
  private final Keyring keyring;
  private final RootKeys rootKeys;

  SealedValues(VariableRows rows, Variables variables, Keyring keyring, RootKeys rootKeys) {
    this.rows = rows;
    this.variables = variables;
    this.keyring = keyring;
    this.rootKeys = rootKeys;
  }

  public Optional<byte[]> find(String kind, String name) {
    return rows.findById(key(kind, name))
        .map(row -> keyring.open(NAMESPACE, row.path, rootKeys.load(row.keyId), row.sealed));
  }

  /** Refuses if this server could not seal a value. */
  public void requireKey() {
    var _ = keyring.currentId();
  }

  public void put(Commit commit, String kind, String name, byte[] plain) {
    variables.requireEveryKey();
    VariableRow.Key key = key(kind, name);
    String keyId = rootKeys.active();
    rows.save(
        rows.findById(key)
            .orElseGet(VariableRow::new)
            .write(commit, key, keyId, keyring.seal(NAMESPACE, key.path(), keyId, plain)));
  }

  /** Call within a commit. This needs no key. */
  public void remove(String kind, String name) {
    rows.deleteById(key(kind, name));
  }

  private static VariableRow.Key key(String kind, String name) {
    return new VariableRow.Key(NAMESPACE, kind + ":" + name);
  }
}
