package dev.steppe.api.acl;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.TokenSecrets;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.BlockingReads;
import dev.steppe.api.platform.web.ListQuery;
import dev.steppe.api.platform.web.ReadQuery;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.jobspec.text.Durations;
import dev.steppe.jobspec.text.Names;
import dev.steppe.wire.acl.BootstrapRequest;
import dev.steppe.wire.acl.TokenRequest;
import dev.steppe.wire.acl.TokenView;
import dev.steppe.wire.json.WireNames;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Access control")
class TokenController {
  private static final Duration LONGEST_LIFE = Duration.ofDays(36_500);

  private final Tokens tokens;
  private final AclRoles roles;
  private final TokenViews views;
  private final BlockingReads reads;
  private final BootstrapProof proof;

  TokenController(
      Tokens tokens, AclRoles roles, TokenViews views, BlockingReads reads, BootstrapProof proof) {
    this.roles = roles;
    this.views = views;
    this.proof = proof;
    this.tokens = tokens;
    this.reads = reads;
  }

  @Operation(summary = "Issue the first management token, which works only once")
  @Allow(Who.ANYONE)
  @WriteMapping("/v1/acl/bootstrap")
  ResponseEntity<TokenView> bootstrapAccess(
      @RequestBody(required = false) @Nullable BootstrapRequest request, HttpServletRequest http) {
    String secret = request == null ? "" : RequestFields.text(request.bootstrapSecret()).strip();
    proof.require(http, secret);
    return views.issued(tokens.bootstrap(secret));
  }

  @Operation(summary = "List tokens, without their secrets")
  @Allow(Who.MANAGERS)
  @GetMapping("/v1/acl/tokens")
  ResponseEntity<List<TokenView>> listTokens(ListQuery query) {
    return reads.list(
        query,
        Tokens.TOPIC,
        () ->
            tokens.list().stream()
                .map(token -> views.of(token, ""))
                .filter(token -> token.accessorId().startsWith(query.prefix()))
                .toList(),
        token -> ListQuery.creationOrder(token.createIndex(), token.accessorId()));
  }

  @Operation(summary = "Issue a token; its secret is shown only in this answer")
  @Allow(Who.MANAGERS)
  @WriteMapping("/v1/acl/token")
  ResponseEntity<TokenView> createToken(@RequestBody TokenRequest request) {
    if (!RequestFields.text(request.accessorId()).isEmpty()) {
      throw Refusal.invalid(
          "A new token's AccessorID cannot be chosen. To change a token, put its AccessorID in the path.");
    }
    return views.issued(
        tokens.create(now ->
            new Token(
                UUID.randomUUID(),
                RequestFields.text(request.name()),
                type(request),
                policies(request),
                request.global(),
                expiry(request, now),
                pools(request, List.of()),
                roles(request),
                "")));
  }

  @Operation(summary = "Read the caller's own token")
  @Allow(Who.KNOWN_CALLERS)
  @GetMapping("/v1/acl/token/self")
  TokenView getOwnToken(Caller caller, HttpServletRequest request) {
    return views.of(tokens.get(accessorOf(caller)), TokenSecrets.presentedBy(request));
  }

  static UUID accessorOf(Caller caller) {
    return caller
        .accessor()
        .orElseThrow(() ->
            new Refusal(Refusal.Kind.FORBIDDEN, "Permission denied: the request has no token."));
  }

  @Operation(
      summary =
          "Read a token, without its secret; without a management token, only the caller's own")
  @Allow(Who.KNOWN_CALLERS)
  @GetMapping("/v1/acl/token/{id}")
  ResponseEntity<TokenView> getToken(@PathVariable UUID id, ReadQuery query, Caller caller) {
    if (!caller.accessor().equals(Optional.of(id))) {
      caller.requireManagement();
    }
    return reads.answer(query, Tokens.TOPIC, () -> views.of(tokens.get(id), ""));
  }

  @Operation(summary = "Change a token's name, type, policies and roles")
  @Allow(Who.MANAGERS)
  @WriteMapping("/v1/acl/token/{id}")
  ResponseEntity<TokenView> updateToken(@PathVariable UUID id, @RequestBody TokenRequest request) {
    Stored<Token> before = tokens.get(id);
    Instant expiry =
        request.expirationTime() != null
            ? request.expirationTime()
            : expiry(request, before.createdAt());
    if ((expiry != null && !expiry.equals(before.value().expiresAt()))
        || (request.global() && !before.value().global())) {
      throw Refusal.invalid("A token's expiry and Global cannot be changed. Issue a new token.");
    }
    Stored<Token> after =
        tokens.update(
            id,
            RequestFields.text(request.name()),
            type(request),
            policies(request),
            roles(request),
            pools(request, before.value().nodePools()));
    return Responses.at(after.modifyIndex(), views.of(after, ""));
  }

  @Operation(summary = "Delete a token, which stops working at once")
  @Allow(Who.MANAGERS)
  @DeleteMapping("/v1/acl/token/{id}")
  ResponseEntity<Void> deleteToken(@PathVariable UUID id) {
    return Responses.done(tokens.delete(id));
  }

  private static Token.Type type(TokenRequest request) {
    return Stream.of(Token.Type.values())
        .filter(type -> WireNames.of(type).equals(request.type()))
        .findFirst()
        .orElseThrow(() -> Refusal.invalid("A token's Type must be client, management or node."));
  }

  private static List<String> policies(TokenRequest request) {
    return RequestFields.set(request.policies()).stream().sorted().toList();
  }

  private List<UUID> roles(TokenRequest request) {
    return RequestFields.set(request.roles()).stream()
        .map(link -> role(RequestFields.map(link)))
        .distinct()
        .sorted()
        .toList();
  }

  private UUID role(Map<String, String> link) {
    String id = link.getOrDefault("ID", "");
    String name = link.getOrDefault("Name", "");
    return roles.list().stream()
        .map(Stored::value)
        .filter(role -> id.isEmpty() ? role.name().equals(name) : role.id().toString().equals(id))
        .findFirst()
        .orElseThrow(() ->
            Refusal.invalid(
                "There is no role %s.".formatted(Names.quoted(id.isEmpty() ? name : id))))
        .id();
  }

  /** Nomad's clients know no pools, and must not change them by leaving them out. */
  private static List<String> pools(TokenRequest request, List<String> before) {
    List<String> named = RequestFields.set(request.nodePools()).stream().sorted().toList();
    if (!named.isEmpty() || type(request) != Token.Type.NODE) {
      return named;
    }
    return before.isEmpty() ? List.of("default") : before;
  }

  private static @Nullable Instant expiry(TokenRequest request, Instant from) {
    String text = RequestFields.text(request.expirationTtl());
    Duration life =
        Durations.parse(text.matches("\\d*") ? "0" + text + "ns" : text)
            .orElseThrow(() ->
                Refusal.invalid("Invalid ExpirationTTL: expected a duration such as 30m or 8h."));
    if (!life.isZero() && request.expirationTime() != null) {
      throw Refusal.invalid("Give ExpirationTTL or ExpirationTime, not both.");
    }
    Instant expiry = life.isZero() ? request.expirationTime() : from.plus(life);
    if (expiry != null && expiry.isAfter(from.plus(LONGEST_LIFE))) {
      throw Refusal.invalid("A token that expires must do so within 100 years.");
    }
    return expiry;
  }
}
