package dev.steppe.api.identity;

import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.VersionedRow;
import dev.steppe.api.variable.Sealer;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "signing_key")
@SuppressWarnings("NullAway.Init") // JPA fills the fields.
class SigningKeyRow extends VersionedRow {
  @Id String id;
  String publicKey;
  @Nullable String keyId;
  byte @Nullable [] sealed;
  @Nullable Instant retiredAt;

  SigningKeyRow() {}

  SigningKeyRow(Commit commit, String id, String publicKey, Sealer.Sealed privateKey) {
    this.id = id;
    this.publicKey = publicKey;
    this.keyId = privateKey.keyId();
    this.sealed = privateKey.bytes();
    stamp(commit);
  }

  Sealer.Sealed privateKey() {
    return new Sealer.Sealed(Objects.requireNonNull(keyId), Objects.requireNonNull(sealed));
  }

  Instant createdAt() {
    return stored(id).createdAt();
  }
}
