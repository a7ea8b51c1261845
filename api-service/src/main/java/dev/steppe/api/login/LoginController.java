package dev.steppe.api.login;

import dev.steppe.api.acl.TokenViews;
import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.web.WriteMapping;
import dev.steppe.wire.acl.AuthUrlResponse;
import dev.steppe.wire.acl.LoginRequest;
import dev.steppe.wire.acl.OidcRequest;
import dev.steppe.wire.acl.TokenView;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Access control")
@Allow(Who.ANYONE)
class LoginController {
  private final Logins logins;
  private final TokenViews views;

  LoginController(Logins logins, TokenViews views) {
    this.logins = logins;
    this.views = views;
  }

  @Operation(summary = "Exchange a JWT for a token")
  @WriteMapping("/v1/acl/login")
  ResponseEntity<TokenView> login(@RequestBody LoginRequest request) {
    return views.issued(logins.withJwt(request));
  }

  @Operation(summary = "Begin a sign-in with OIDC")
  @WriteMapping("/v1/acl/oidc/auth-url")
  AuthUrlResponse beginOidcLogin(@RequestBody OidcRequest request) {
    return new AuthUrlResponse(logins.begin(request));
  }

  @Operation(summary = "Finish a sign-in with OIDC, through any server")
  @WriteMapping("/v1/acl/oidc/complete-auth")
  ResponseEntity<TokenView> finishOidcLogin(@RequestBody OidcRequest request) {
    return views.issued(logins.finish(request));
  }
}
