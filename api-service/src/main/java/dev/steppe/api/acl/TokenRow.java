package dev.steppe.api.acl;

import dev.steppe.api.platform.auth.TokenSecrets;
import dev.steppe.api.platform.db.DocumentRow;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "acl_token")
@SuppressWarnings("NullAway.Init") // JPA fills the fields.
class TokenRow extends DocumentRow<Token> {
  @Id UUID accessor;
  byte[] secretHash;
  @Nullable Instant expiresAt;
  @Nullable String account;

  /** It may have been revoked by a commit that the database has lost. */
  boolean suspended;

  TokenRow() {
    super(Token.class);
  }

  TokenRow(Token token, String secret) {
    this();
    accessor = token.accessor();
    secretHash = TokenSecrets.hash(secret);
    expiresAt = token.expiresAt();
    account = token.account().isEmpty() ? null : token.account();
  }
}
