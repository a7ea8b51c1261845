package dev.steppe.api.login;

import dev.steppe.api.acl.AclRole;
import dev.steppe.api.acl.AclRoles;
import dev.steppe.api.acl.Policies;
import dev.steppe.api.acl.Token;
import dev.steppe.api.acl.Tokens;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.jobspec.text.Names;
import dev.steppe.wire.acl.LoginRequest;
import dev.steppe.wire.acl.OidcRequest;
import dev.steppe.wire.json.WireJson;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Exchanges what a provider vouches for, for a token with what the binding rules give. */
@Component
public class Logins {
  private static final int SHORTEST_NONCE = 16;

  private final AuthMethods methods;
  private final IdentityProviders providers;
  private final BindingRules rules;
  private final AclRoles roles;
  private final Policies policies;
  private final Tokens tokens;
  private final Clock clock;

  Logins(
      AuthMethods methods,
      IdentityProviders providers,
      BindingRules rules,
      AclRoles roles,
      Policies policies,
      Tokens tokens,
      Clock clock) {
    this.methods = methods;
    this.providers = providers;
    this.rules = rules;
    this.roles = roles;
    this.policies = policies;
    this.tokens = tokens;
    this.clock = clock;
  }

  /** The names of the auth methods that a browser can use, the default first. */
  public List<String> forPeople() {
    return methods.list().stream()
        .map(Stored::value)
        .filter(method -> method.type() == AuthMethod.Type.OIDC)
        .sorted(Comparator.comparing(method -> !method.preferred()))
        .map(AuthMethod::name)
        .toList();
  }

  /** Returns the address at which the person signs in. */
  public String begin(OidcRequest request) {
    AuthMethod method = method(request.authMethodName(), AuthMethod.Type.OIDC);
    var attempt =
        LoginAttempt.begin(
            method, redirectUri(method, request), clientNonce(request), clock.instant());
    return providers.ask(method, provider -> provider.authorizationUrl(attempt));
  }

  public Tokens.Issued finish(OidcRequest request) {
    AuthMethod method = method(request.authMethodName(), AuthMethod.Type.OIDC);
    Instant now = clock.instant();
    var attempt =
        LoginAttempt.resume(
            method,
            redirectUri(method, request),
            clientNonce(request),
            RequestFields.required(request.state(), "State"),
            now);
    String code = RequestFields.required(request.code(), "Code");
    String secret = methods.secretOf(method);
    return admit(
        method,
        providers.ask(
            method,
            provider -> {
              if (!List.of("", provider.issuer()).contains(RequestFields.text(request.iss()))) {
                throw LoginRefusals.denied(
                    "the code comes from another issuer than the auth method's");
              }
              IdentityProvider.Redeemed redeemed = provider.redeem(attempt, code, secret);
              Jwt token = provider.signed(redeemed.idToken());
              ClaimChecks.check(token, method.provider(), provider.issuer(), now);
              ClaimChecks.checkIdToken(token, attempt);
              return withDetails(claims(token), provider.userInfo(redeemed));
            }));
  }

  Tokens.Issued withJwt(LoginRequest request) {
    AuthMethod method = method(request.authMethodName(), AuthMethod.Type.JWT);
    String presented = RequestFields.required(request.loginToken(), "LoginToken").strip();
    Instant now = clock.instant();
    return admit(
        method,
        providers.ask(
            method,
            provider -> {
              Jwt token = provider.signed(presented);
              ClaimChecks.check(token, method.provider(), provider.issuer(), now);
              return claims(token);
            }));
  }

  private Tokens.Issued admit(AuthMethod method, JsonNode claims) {
    var account = new VerifiedAccount(method, claims);
    // Also before the commit, so that those who get nothing cannot keep its lock busy.
    Token _ = tokenFor(method, account, clock.instant());
    return tokens.signIn(
        method.name(),
        now -> {
          if (!methods.require(method.name()).equals(method)) {
            throw LoginRefusals.denied("the auth method changed meanwhile. Sign in again");
          }
          return tokenFor(method, account, now);
        });
  }

  private Token tokenFor(AuthMethod method, VerifiedAccount account, Instant now) {
    List<BindingRule> selected = rules.of(method).stream().filter(account::isSelectedBy).toList();
    boolean manager =
        selected.stream().anyMatch(rule -> rule.bindType() == BindingRule.Type.MANAGEMENT);
    List<BindingRule> bound = manager ? List.of() : selected;
    List<String> policyNames =
        targets(bound, BindingRule.Type.POLICY, account).filter(policies::exists).toList();
    List<UUID> roleIds =
        targets(bound, BindingRule.Type.ROLE, account)
            .flatMap(name -> roles.named(name).stream())
            .map(AclRole::id)
            .sorted()
            .toList();
    if (!manager && policyNames.isEmpty() && roleIds.isEmpty()) {
      throw LoginRefusals.denied(
          "no binding rule gives %s a role or policy".formatted(Names.quoted(account.tokenName())));
    }
    return new Token(
        UUID.randomUUID(),
        account.tokenName(),
        manager ? Token.Type.MANAGEMENT : Token.Type.CLIENT,
        policyNames,
        method.global(),
        now.plus(method.tokenLife()),
        List.of(),
        roleIds,
        account.identity());
  }

  private static Stream<String> targets(
      List<BindingRule> rules, BindingRule.Type type, VerifiedAccount account) {
    return rules.stream()
        .filter(rule -> rule.bindType() == type)
        .flatMap(rule -> account.targetOf(rule).stream())
        .distinct()
        .sorted();
  }

  private AuthMethod method(@Nullable String name, AuthMethod.Type type) {
    AuthMethod method = methods.require(RequestFields.required(name, "AuthMethodName"));
    if (method.type() != type) {
      throw Refusal.invalid(
          "The auth method %s is of type %s, and this needs %s."
              .formatted(Names.quoted(method.name()), method.type(), type));
    }
    return method;
  }

  private static String redirectUri(AuthMethod method, OidcRequest request) {
    String uri = RequestFields.required(request.redirectUri(), "RedirectURI");
    if (!method.provider().redirectUris().contains(uri)) {
      throw Refusal.invalid(
          "The auth method's AllowedRedirectURIs do not include %s.".formatted(Names.quoted(uri)));
    }
    return uri;
  }

  private static String clientNonce(OidcRequest request) {
    String nonce = RequestFields.text(request.clientNonce());
    if (nonce.length() < SHORTEST_NONCE) {
      throw Refusal.invalid(
          "ClientNonce needs at least %d random characters.".formatted(SHORTEST_NONCE));
    }
    return nonce;
  }

  private static ObjectNode claims(Jwt token) {
    return WireJson.client().valueToTree(token.getClaims());
  }

  /** What the ID token says prevails, since it is signed. */
  private static JsonNode withDetails(ObjectNode claims, Optional<JsonNode> userInfo) {
    userInfo.ifPresent(details -> {
      if (!details.path("sub").equals(claims.path("sub"))) {
        throw LoginRefusals.denied("the provider's details are those of another subject");
      }
      details.forEachEntry(claims::putIfAbsent);
    });
    return claims;
  }
}
