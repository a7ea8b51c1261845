package dev.steppe.api.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.wire.json.WireJson;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.security.oauth2.core.OAuth2TokenValidatorResult;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationRequest;
import org.springframework.security.oauth2.core.endpoint.PkceParameterNames;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtException;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;
import tools.jackson.databind.JsonNode;

/** The protocol with one provider. Making one reads its discovery document, if it has one. */
final class IdentityProvider {
  private final ProviderSettings settings;
  private final ProviderHttp http;
  private final JsonNode discovered;
  private final NimbusJwtDecoder decoder;

  /** What a code was exchanged for. */
  record Redeemed(String idToken, String accessToken) {
    @Override
    public String toString() {
      return "Redeemed";
    }
  }

  IdentityProvider(ProviderSettings settings, ProviderHttp http) {
    this.settings = settings;
    this.http = http;
    discovered =
        settings.discoveryUrl().isEmpty()
            ? WireJson.client().missingNode()
            : discover(settings.discoveryUrl(), http);
    var processor = new DefaultJWTProcessor<SecurityContext>();
    processor.setJWSKeySelector(
        !settings.publicKeys().isEmpty()
            ? ProviderKeys.fixed(settings)
            : ProviderKeys.published(
                settings,
                settings.jwksUrl().isEmpty()
                    ? endpoint(discovered, "jwks_uri")
                    : URI.create(settings.jwksUrl()),
                http));
    processor.setJWSTypeVerifier(
        new DefaultJOSEObjectTypeVerifier<>(
            JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), null));
    // ClaimChecks does both libraries' checks, by the cluster's clock and the auth method's
    // leeways.
    processor.setJWTClaimsSetVerifier(null);
    decoder = new NimbusJwtDecoder(processor);
    decoder.setJwtValidator(_ -> OAuth2TokenValidatorResult.success());
  }

  /** Empty without discovery. */
  String issuer() {
    return discovered.path("issuer").asString("");
  }

  String authorizationUrl(LoginAttempt attempt) {
    Set<String> scopes = new LinkedHashSet<>(List.of("openid"));
    scopes.addAll(settings.scopes());
    return OAuth2AuthorizationRequest.authorizationCode()
        .authorizationUri(endpoint(discovered, "authorization_endpoint").toString())
        .clientId(settings.clientId())
        .redirectUri(attempt.redirectUri())
        .scopes(scopes)
        .state(attempt.state())
        .additionalParameters(
            Map.of(
                "nonce",
                attempt.nonce(),
                PkceParameterNames.CODE_CHALLENGE,
                attempt.challenge(),
                PkceParameterNames.CODE_CHALLENGE_METHOD,
                "S256"))
        .build()
        .getAuthorizationRequestUri();
  }

  Redeemed redeem(LoginAttempt attempt, String code, String clientSecret) {
    var request =
        HttpRequest.newBuilder(endpoint(discovered, "token_endpoint"))
            .header("Content-Type", "application/x-www-form-urlencoded");
    Map<String, String> form =
        new TreeMap<>(
            Map.of(
                "grant_type",
                "authorization_code",
                "code",
                code,
                "redirect_uri",
                attempt.redirectUri(),
                PkceParameterNames.CODE_VERIFIER,
                attempt.verifier()));
    if (!clientSecret.isEmpty() && takesBasicAuthentication()) {
      request.header(
          "Authorization",
          "Basic "
              + HttpHeaders.encodeBasicAuth(
                  encode(settings.clientId()), encode(clientSecret), UTF_8));
    } else {
      form.put("client_id", settings.clientId());
      if (!clientSecret.isEmpty()) {
        form.put("client_secret", clientSecret);
      }
    }
    String body =
        form.entrySet().stream()
            .map(field -> field.getKey() + "=" + encode(field.getValue()))
            .collect(Collectors.joining("&"));
    JsonNode answer =
        http.json("an ID token", request.POST(HttpRequest.BodyPublishers.ofString(body)));
    return new Redeemed(
        answer.path("id_token").asString(""), answer.path("access_token").asString(""));
  }

  /** Empty if the provider has none, or the auth method does not ask. */
  Optional<JsonNode> userInfo(Redeemed tokens) {
    if (settings.skipUserInfo() || !discovered.has("userinfo_endpoint")) {
      return Optional.empty();
    }
    if (!tokens.accessToken().matches("[!-~]++")) {
      throw LoginRefusals.providerFailed("the provider gave no usable access token");
    }
    return Optional.of(
        http.json(
            "the user's details",
            HttpRequest.newBuilder(endpoint(discovered, "userinfo_endpoint"))
                .header("Authorization", "Bearer " + tokens.accessToken())));
  }

  /** Checks the signature, and nothing that the token says. */
  Jwt signed(String token) {
    try {
      return decoder.decode(token);
    } catch (JwtException e) {
      Throwable cause = NestedExceptionUtils.getMostSpecificCause(e);
      if (cause instanceof Refusal refusal) {
        throw refusal;
      }
      if (cause instanceof RateLimitReachedException) {
        throw LoginRefusals.denied(
            "the token's signature is by no key that this server has. If the key is new, try again shortly");
      }
      throw LoginRefusals.denied(
          "the token is malformed, or its signature is not by one of the auth method's keys and SigningAlgs");
    }
  }

  private boolean takesBasicAuthentication() {
    JsonNode ways = discovered.path("token_endpoint_auth_methods_supported");
    return ways.isEmpty()
        || ways.valueStream().anyMatch(way -> way.asString("").equals("client_secret_basic"));
  }

  private static JsonNode discover(String url, ProviderHttp http) {
    String base = url.replaceFirst("/$", "");
    JsonNode document =
        http.json(
            "its discovery document",
            HttpRequest.newBuilder(URI.create(base + "/.well-known/openid-configuration")));
    if (!document.path("issuer").asString("").replaceFirst("/$", "").equals(base)) {
      throw LoginRefusals.providerFailed(
          "the issuer in the provider's discovery document is not the auth method's OIDCDiscoveryURL");
    }
    return document;
  }

  private static URI endpoint(JsonNode discovered, String name) {
    String url = discovered.path(name).asString("");
    if (!ProviderHttp.isSafe(url)) {
      throw LoginRefusals.providerFailed("the provider's discovery document has no https " + name);
    }
    return URI.create(url);
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }
}
