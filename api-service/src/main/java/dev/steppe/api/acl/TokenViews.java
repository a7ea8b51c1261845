package dev.steppe.api.acl;

import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.jobspec.text.Durations;
import dev.steppe.wire.acl.RoleLink;
import dev.steppe.wire.acl.TokenView;
import dev.steppe.wire.json.WireNames;
import java.time.Duration;
import java.time.Instant;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Component;

/** Shows tokens as the API does. */
@Component
public class TokenViews {
  private final AclRoles roles;

  TokenViews(AclRoles roles) {
    this.roles = roles;
  }

  /** The answer that tells a new token's secret. */
  public ResponseEntity<TokenView> issued(Tokens.Issued issued) {
    return Responses.at(issued.token().createIndex(), of(issued.token(), issued.secret()));
  }

  TokenView of(Stored<Token> stored, String secret) {
    Token token = stored.value();
    Instant expiry = token.expiresAt();
    return new TokenView(
        token.accessor().toString(),
        secret,
        token.name(),
        WireNames.of(token.type()),
        token.policies(),
        roles.heldBy(token).stream()
            .map(role -> new RoleLink(role.value().id().toString(), role.value().name()))
            .toList(),
        token.nodePools(),
        token.global(),
        stored.createdAt(),
        expiry,
        expiry == null ? "" : Durations.format(Duration.between(stored.createdAt(), expiry)),
        stored.createIndex(),
        stored.modifyIndex());
  }
}
