package dev.steppe.api.variable;

import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.db.VersionedRow;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Table;

@Entity
@Table(name = "variable")
@IdClass(VariableRow.Key.class)
@SuppressWarnings("NullAway.Init") // JPA fills the fields.
class VariableRow extends VersionedRow {
  record Key(String namespace, String path) {}

  @Id String namespace;
  @Id String path;
  String keyId;
  byte[] sealed;

  VariableRow write(Commit commit, Key key, String keyId, byte[] sealed) {
    this.namespace = key.namespace();
    this.path = key.path();
    this.keyId = keyId;
    this.sealed = sealed;
    stamp(commit);
    return this;
  }

  VariableRows.Metadata metadata() {
    Stored<?> row = stored(path);
    return new VariableRows.Metadata(
        namespace, path, row.createIndex(), row.modifyIndex(), row.createdAt(), row.modifiedAt());
  }
}
