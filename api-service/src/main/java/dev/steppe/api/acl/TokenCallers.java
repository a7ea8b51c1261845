package dev.steppe.api.acl;

import dev.steppe.api.platform.auth.AccessSettings;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.Callers;
import java.time.Clock;
import java.util.List;
import org.springframework.stereotype.Component;

/** Reads the database for every request, so a revocation holds on all servers at once. */
@Component
class TokenCallers implements Callers {
  private final AccessSettings settings;
  private final Tokens tokens;
  private final Policies policies;
  private final Clock clock;

  TokenCallers(AccessSettings settings, Tokens tokens, Policies policies, Clock clock) {
    this.settings = settings;
    this.tokens = tokens;
    this.policies = policies;
    this.clock = clock;
  }

  @Override
  public boolean enabled() {
    return settings.enabled();
  }

  @Override
  public Caller of(String secret) {
    if (!settings.enabled()) {
      return Caller.UNRESTRICTED;
    }
    if (secret.isEmpty()) {
      return Caller.anonymous(
          policies
              .find(Policy.ANONYMOUS)
              .map(policy -> policies.permissionsOf(List.of(policy)))
              .orElse(null));
    }
    return tokens
        .withSecret(secret)
        .map(this::holderOf)
        .orElseGet(() -> Caller.rejected("the token is not known"));
  }

  private Caller holderOf(Token token) {
    if (token.hasExpired(clock.instant())) {
      return Caller.rejected("the token has expired");
    }
    return switch (token.type()) {
      case MANAGEMENT -> Caller.manager(token.accessor(), token.name());
      case CLIENT ->
          Caller.client(
              token.accessor(),
              token.name(),
              policies.permissionsOf(policies.named(token.policies())));
      case NODE -> Caller.rejected("the token is only for joining nodes");
    };
  }
}
