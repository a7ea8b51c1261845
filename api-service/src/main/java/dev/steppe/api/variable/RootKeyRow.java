package dev.steppe.api.variable;

import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.db.VersionedRow;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "root_key")
@SuppressWarnings("NullAway.Init") // JPA fills the fields.
class RootKeyRow extends VersionedRow {
  @Id String id;
  String fileKeyId;
  byte[] sealed;

  RootKeyRow() {}

  RootKeyRow(Commit commit, String id, String fileKeyId, byte[] sealed) {
    this.id = id;
    this.fileKeyId = fileKeyId;
    this.sealed = sealed;
    stamp(commit);
  }

  Stored<String> read() {
    return stored(id);
  }
}
