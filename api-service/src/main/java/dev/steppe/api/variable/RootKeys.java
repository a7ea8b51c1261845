package dev.steppe.api.variable;

import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import java.util.List;
import org.springframework.stereotype.Component;

/**
 * The keys that encrypt variables: the key file's first until a rotation, and then the newest root
 * key. A root key is stored under a key of the file.
 */
@Component
class RootKeys {
  /**
   * No namespace has this name, so a sealed key and a sealed variable cannot pass for each other.
   */
  private static final String KEYS = "";

  private final RootKeyRows rows;
  private final Keyring keyring;

  RootKeys(RootKeyRows rows, Keyring keyring) {
    this.rows = rows;
    this.keyring = keyring;
  }

  /** Newest first. */
  List<Stored<String>> list() {
    return rows.findByOrderByCreateIndexDesc().stream().map(RootKeyRow::read).toList();
  }

  /** The ID of the key to encrypt with. Ask within the commit that stores the result. */
  String active() {
    String ofFile = keyring.currentId();
    return list().stream().findFirst().map(Stored::value).map(this::load).orElse(ofFile);
  }

  /**
   * Makes sure that the keyring has this key, which another server may have made, and returns its
   * ID.
   */
  String load(String id) {
    if (!keyring.ids().contains(id)) {
      RootKeyRow row = rows.findById(id).orElse(null);
      String ofFile = row == null ? id : row.fileKeyId;
      if (!keyring.ids().contains(ofFile)) {
        readFile();
      }
      if (!keyring.ids().contains(ofFile)) {
        throw Keyring.lacking(ofFile);
      }
      if (row != null) {
        keyring.add(keyring.open(KEYS, id, row.fileKeyId, row.sealed));
      }
    }
    return id;
  }

  /** Makes a new key the active one, under the key that is first in the file now. */
  Stored<String> add(Commit commit) {
    readFile();
    String ofFile = keyring.currentId();
    byte[] key = KeyFile.newKey();
    String id = keyring.add(key);
    return rows.save(new RootKeyRow(commit, id, ofFile, keyring.seal(KEYS, id, ofFile, key)))
        .read();
  }

  /** Call when no variable needs another. */
  void keepOnly(String id) {
    rows.findAll().stream().filter(row -> !row.id.equals(id)).forEach(rows::delete);
  }

  /** Call when there is no variable, so that a cluster whose key file was lost can start afresh. */
  void dropUnreadable() {
    readFile();
    rows.findAll().stream()
        .filter(row -> !keyring.ids().contains(row.fileKeyId))
        .forEach(rows::delete);
  }

  private void readFile() {
    try {
      keyring.readFile();
    } catch (IllegalStateException e) {
      throw new Refusal(Refusal.Kind.UNAVAILABLE, String.valueOf(e.getMessage()));
    }
  }
}
