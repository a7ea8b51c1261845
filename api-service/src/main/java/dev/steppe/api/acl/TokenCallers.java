package dev.steppe.api.acl;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.steppe.api.platform.auth.AccessSettings;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.Callers;
import dev.steppe.api.platform.db.History;
import dev.steppe.api.platform.db.Standing;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.core.acl.WorkloadScope;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;

/** Reads the database for every request, so a revocation holds on all servers at once. */
@Component
class TokenCallers implements Callers {
  private static final String SUSPENDED =
      "the token is suspended, since the database has gone back in time and may have forgotten its revocation. `steppe operator recover -help` says how to get in";

  private static final Pattern JWT = Pattern.compile("[\\w-]++\\.[\\w-]++\\.[\\w-]++");

  private final AccessSettings settings;
  private final Tokens tokens;
  private final Policies policies;
  private final AclRoles roles;
  private final IdentityVerifier identities;
  private final History history;
  private final Clock clock;

  /** Thousands of waiting requests may ask about one token. */
  private final Cache<String, Caller> recent =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(1)).build();

  TokenCallers(
      AccessSettings settings,
      Tokens tokens,
      Policies policies,
      AclRoles roles,
      IdentityVerifier identities,
      History history,
      Clock clock) {
    this.identities = identities;
    this.history = history;
    this.settings = settings;
    this.tokens = tokens;
    this.policies = policies;
    this.roles = roles;
    this.clock = clock;
  }

  @Override
  public boolean enabled() {
    return settings.enabled();
  }

  @Override
  public Caller of(String secret) {
    return settings.enabled() ? strictly(secret) : Caller.UNRESTRICTED;
  }

  @Override
  public Caller strictly(String secret) {
    Caller caller = lookUp(secret);
    if (caller.isKnown()) {
      recent.put(secret, caller);
    }
    return caller;
  }

  private Caller lookUp(String secret) {
    Supplier<Caller> refresh = () -> recent.get(secret, this::lookUp);
    if (secret.isEmpty()) {
      List<Stored<Policy>> held = policies.named(List.of(Policy.ANONYMOUS));
      return Caller.anonymous(held.isEmpty() ? null : policies.permissionsOf(held))
          .refreshable(rulesOf(held), refresh);
    }
    if (JWT.matcher(secret).matches()) {
      // A database that has gone back in time may show a stopped allocation as running.
      history.await(Standing.SETTLED::equals);
      return identities
          .holderOf(secret)
          .map(task -> holderOf(task, refresh))
          .orElseGet(() ->
              Caller.rejected(
                  "the identity is not for this API, has expired, or is that of an allocation that has ended"));
    }
    history.await(standing -> standing != Standing.UNHEARD);
    return tokens
        .withSecret(secret)
        .map(found ->
            found.suspended()
                ? Caller.rejected(SUSPENDED)
                : holderOf(found.token().value(), refresh))
        .orElseGet(() -> Caller.rejected("the token is not known"));
  }

  private Caller holderOf(WorkloadScope task, Supplier<Caller> refresh) {
    List<Stored<Policy>> held = policies.boundTo(task);
    return Caller.task(task, policies.permissionsOf(held)).refreshable(rulesOf(held), refresh);
  }

  private Caller holderOf(Token token, Supplier<Caller> refresh) {
    if (token.hasExpired(clock.instant())) {
      return Caller.rejected("the token has expired");
    }
    return switch (token.type()) {
      case MANAGEMENT ->
          Caller.manager(token.accessor(), token.name(), token.account()).refreshable("", refresh);
      case CLIENT -> {
        List<Stored<Policy>> held = policies.named(roles.policiesOf(token));
        yield Caller.client(
                token.accessor(), token.name(), token.account(), policies.permissionsOf(held))
            .refreshable(rulesOf(held), refresh);
      }
      case NODE -> Caller.rejected("the token is only for joining nodes");
    };
  }

  private static List<String> rulesOf(List<Stored<Policy>> policies) {
    return policies.stream().map(stored -> stored.value().rules()).toList();
  }
}
