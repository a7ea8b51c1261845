package dev.steppe.api.webhook;

import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.util.Base64;
import java.util.UUID;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.springframework.security.crypto.keygen.KeyGenerators;

/** A webhook's secrets. Requests are signed as the Standard Webhooks specification has it. */
record Target(String url, String secret) {
  private static final String PREFIX = "whsec_";
  private static final int KEY_BYTES = 32;

  static String newSecret() {
    return PREFIX
        + Base64.getEncoder().encodeToString(KeyGenerators.secureRandom(KEY_BYTES).generateKey());
  }

  HttpRequest request(UUID id, Instant now, String body) {
    byte[] key = Base64.getDecoder().decode(secret.substring(PREFIX.length()));
    byte[] signature =
        new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key)
            .hmac(id + "." + now.getEpochSecond() + "." + body);
    return HttpRequest.newBuilder(URI.create(url))
        .header("Content-Type", "application/json")
        .header("webhook-id", id.toString())
        .header("webhook-timestamp", String.valueOf(now.getEpochSecond()))
        .header("webhook-signature", "v1," + Base64.getEncoder().encodeToString(signature))
        .POST(HttpRequest.BodyPublishers.ofString(body))
        .build();
  }

  @Override
  public String toString() {
    return "Target";
  }
}
