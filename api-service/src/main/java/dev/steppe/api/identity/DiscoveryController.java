package dev.steppe.api.identity;

import dev.steppe.api.platform.error.Refusal;
import io.swagger.v3.oas.annotations.Hidden;
import java.util.List;
import java.util.Map;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** What others check identities with. Its JSON is that of the standards, not Nomad's. */
@Hidden
@RestController
class DiscoveryController {
  private static final String KEYS = "/.well-known/jwks.json";

  private final SigningKeys keys;
  private final IdentitySettings settings;

  DiscoveryController(SigningKeys keys, IdentitySettings settings) {
    this.keys = keys;
    this.settings = settings;
  }

  @GetMapping(path = KEYS, produces = MediaType.APPLICATION_JSON_VALUE)
  Map<String, Object> publicKeys() {
    keys.prepare();
    return keys.published().toJSONObject();
  }

  @GetMapping(
      path = "/.well-known/openid-configuration",
      produces = MediaType.APPLICATION_JSON_VALUE)
  Map<String, Object> discovery() {
    if (settings.issuer().isEmpty()) {
      throw new Refusal(
          Refusal.Kind.NOT_FOUND,
          "OIDC discovery is off. Set steppe.identity.issuer on the servers.");
    }
    return Map.of(
        "issuer", settings.issuer(),
        "jwks_uri", settings.issuer() + KEYS,
        "id_token_signing_alg_values_supported", List.of("RS256"),
        "response_types_supported", List.of("code"),
        "subject_types_supported", List.of("public"));
  }
}
