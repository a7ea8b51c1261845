package dev.steppe.api.login;

import dev.steppe.api.platform.db.Stored;
import dev.steppe.jobspec.text.Durations;
import dev.steppe.wire.acl.AuthMethodConfig;
import dev.steppe.wire.acl.AuthMethodView;
import dev.steppe.wire.acl.AuthMethodView.AuthMethodStub;
import java.time.Duration;

/** Shows auth methods as the API does. */
final class AuthMethodViews {
  private AuthMethodViews() {}

  static AuthMethodView of(Stored<AuthMethod> stored) {
    AuthMethod method = stored.value();
    return new AuthMethodView(
        method.name(),
        method.type().name(),
        locality(method),
        method.tokenNameFormat(),
        Durations.format(method.tokenLife()),
        method.preferred(),
        config(method),
        stored.createdAt(),
        stored.modifiedAt(),
        stored.createIndex(),
        stored.modifyIndex());
  }

  static AuthMethodStub stub(Stored<AuthMethod> stored) {
    AuthMethod method = stored.value();
    return new AuthMethodStub(
        method.name(),
        method.type().name(),
        method.preferred(),
        stored.createIndex(),
        stored.modifyIndex());
  }

  static String locality(AuthMethod method) {
    return method.global() ? "global" : "local";
  }

  static AuthMethodConfig config(AuthMethod method) {
    ProviderSettings provider = method.provider();
    return new AuthMethodConfig(
        provider.discoveryUrl(),
        provider.clientId(),
        method.hasSecret() ? AuthMethodConfig.REDACTED : "",
        null,
        provider.pkceAsked(),
        provider.skipUserInfo(),
        provider.scopes(),
        provider.redirectUris(),
        provider.discoveryAuthorities(),
        provider.jwksUrl(),
        provider.jwksAuthority(),
        provider.publicKeys(),
        provider.algorithms(),
        provider.audiences(),
        provider.issuers(),
        text(provider.leeway().expiry()),
        text(provider.leeway().notBefore()),
        text(provider.leeway().clockSkew()),
        method.mappings().values(),
        method.mappings().lists(),
        false);
  }

  private static String text(Duration leeway) {
    return leeway.isZero() ? "" : Durations.format(leeway);
  }
}
