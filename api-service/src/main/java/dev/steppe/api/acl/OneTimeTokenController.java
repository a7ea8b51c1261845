package dev.steppe.api.acl;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.TokenSecrets;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.api.platform.web.Responses;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.wire.acl.ExchangeRequest;
import dev.steppe.wire.acl.ExchangeResponse;
import dev.steppe.wire.acl.OneTimeTokenResponse;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Access control")
class OneTimeTokenController {
  private final OneTimeTokens oneTime;
  private final Tokens tokens;
  private final TokenViews views;

  OneTimeTokenController(OneTimeTokens oneTime, Tokens tokens, TokenViews views) {
    this.oneTime = oneTime;
    this.tokens = tokens;
    this.views = views;
  }

  @Operation(
      summary =
          "Issue a secret that can be exchanged for the caller's token, once, within ten minutes")
  @Allow(Who.KNOWN_CALLERS)
  @WriteMapping("/v1/acl/token/onetime")
  ResponseEntity<OneTimeTokenResponse> createOneTimeToken(
      Caller caller, HttpServletRequest request) {
    var issued =
        oneTime.issue(TokenController.accessorOf(caller), TokenSecrets.presentedBy(request));
    return Responses.at(
        issued.createIndex(), new OneTimeTokenResponse(issued.createIndex(), issued));
  }

  @Operation(summary = "Exchange a one-time token for the token that it stands for")
  @Allow(Who.ANYONE)
  @WriteMapping("/v1/acl/token/onetime/exchange")
  ResponseEntity<ExchangeResponse> exchangeOneTimeToken(@RequestBody ExchangeRequest request) {
    String secret =
        oneTime.exchange(RequestFields.required(request.oneTimeSecretId(), "OneTimeSecretID"));
    Stored<Token> token =
        tokens.withSecret(secret).orElseThrow(() -> Refusal.notFound("ACL token")).token();
    return Responses.at(
        token.modifyIndex(), new ExchangeResponse(token.modifyIndex(), views.of(token, secret)));
  }
}
