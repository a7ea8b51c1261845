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
  private final BlockingReads reads;
  private final BootstrapProof proof;

  TokenController(Tokens tokens, BlockingReads reads, BootstrapProof proof) {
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
    return issued(tokens.bootstrap(secret));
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
                .map(token -> view(token, ""))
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
    return issued(
        tokens.create(now ->
            new Token(
                UUID.randomUUID(),
                RequestFields.text(request.name()),
                type(request),
                policies(request),
                request.global(),
                expiry(request, now),
                pools(request, List.of()))));
  }

  @Operation(summary = "Read the caller's own token")
  @Allow(Who.KNOWN_CALLERS)
  @GetMapping("/v1/acl/token/self")
  TokenView getOwnToken(Caller caller, HttpServletRequest request) {
    UUID accessor =
        caller
            .accessor()
            .orElseThrow(() ->
                new Refusal(
                    Refusal.Kind.FORBIDDEN, "Permission denied: the request has no token."));
    return view(tokens.get(accessor), TokenSecrets.presentedBy(request));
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
    return reads.answer(query, Tokens.TOPIC, () -> view(tokens.get(id), ""));
  }

  @Operation(summary = "Change a token's name, type and policies")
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
            pools(request, before.value().nodePools()));
    return Responses.at(after.modifyIndex(), view(after, ""));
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
    if (!RequestFields.set(request.roles()).isEmpty()) {
      throw Refusal.invalid("ACL roles are not supported. Name the token's policies instead.");
    }
    return RequestFields.set(request.policies()).stream().sorted().toList();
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

  private static ResponseEntity<TokenView> issued(Tokens.Issued issued) {
    return Responses.at(issued.token().createIndex(), view(issued.token(), issued.secret()));
  }

  private static TokenView view(Stored<Token> stored, String secret) {
    Token token = stored.value();
    Instant expiry = token.expiresAt();
    return new TokenView(
        token.accessor().toString(),
        secret,
        token.name(),
        WireNames.of(token.type()),
        token.policies(),
        token.nodePools(),
        token.global(),
        stored.createdAt(),
        expiry,
        expiry == null ? "" : Durations.format(Duration.between(stored.createdAt(), expiry)),
        stored.createIndex(),
        stored.modifyIndex());
  }
}
