package dev.steppe.api.login;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.JWSKeySelector;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.Resource;
import dev.steppe.api.platform.error.Refusal;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.interfaces.ECPublicKey;
import java.security.spec.X509EncodedKeySpec;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Picks the keys that may have signed a token. Only public-key algorithms are ever accepted. */
final class ProviderKeys {
  private static final List<String> ALGORITHMS =
      List.of("RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512");
  private static final Duration BETWEEN_FETCHES = Duration.ofSeconds(10);

  private ProviderKeys() {}

  static Set<JWSAlgorithm> algorithms(ProviderSettings settings) {
    if (!ALGORITHMS.containsAll(settings.algorithms())) {
      throw Refusal.invalid("SigningAlgs can be %s.".formatted(String.join(", ", ALGORITHMS)));
    }
    return settings.algorithms().isEmpty()
        ? Set.of(JWSAlgorithm.RS256)
        : settings.algorithms().stream().map(JWSAlgorithm::parse).collect(Collectors.toSet());
  }

  static JWSKeySelector<SecurityContext> fixed(ProviderSettings settings) {
    Set<JWSAlgorithm> allowed = algorithms(settings);
    List<PublicKey> keys = settings.publicKeys().stream().map(ProviderKeys::parse).toList();
    return (header, _) ->
        keys.stream()
            .filter(
                key -> allowed.contains(header.getAlgorithm()) && fits(key, header.getAlgorithm()))
            .toList();
  }

  /**
   * They are kept for five minutes. An unknown key has them fetched again, but strangers cannot
   * make that happen often.
   */
  static JWSKeySelector<SecurityContext> published(
      ProviderSettings settings, URI address, ProviderHttp http) {
    try {
      return new JWSVerificationKeySelector<>(
          algorithms(settings),
          JWKSourceBuilder.<SecurityContext>create(
                  address.toURL(),
                  _ ->
                      new Resource(
                          http.json("its keys", HttpRequest.newBuilder(address)).toString(), null))
              .refreshAheadCache(false)
              .rateLimited(BETWEEN_FETCHES.toMillis())
              .build());
    } catch (MalformedURLException _) {
      throw LoginRefusals.providerFailed("the address of the provider's keys is not a URL");
    }
  }

  private static boolean fits(PublicKey key, JWSAlgorithm algorithm) {
    return key instanceof ECPublicKey elliptic
        ? JWSAlgorithm.Family.EC.contains(algorithm)
            && Curve.forJWSAlgorithm(algorithm)
                .contains(Curve.forECParameterSpec(elliptic.getParams()))
        : JWSAlgorithm.Family.RSA.contains(algorithm);
  }

  private static PublicKey parse(String pem) {
    for (String kind : List.of("RSA", "EC")) {
      try {
        byte[] encoded =
            Base64.getDecoder()
                .decode(pem.replaceAll("-----(BEGIN|END) PUBLIC KEY-----|[\\s\\uFEFF]", ""));
        return KeyFactory.getInstance(kind).generatePublic(new X509EncodedKeySpec(encoded));
      } catch (GeneralSecurityException | IllegalArgumentException _) {
        // It may be of the next kind.
      }
    }
    throw Refusal.invalid(
        "Each of JWTValidationPubKeys must be an RSA or EC key in PEM, which starts with BEGIN PUBLIC KEY.");
  }
}
