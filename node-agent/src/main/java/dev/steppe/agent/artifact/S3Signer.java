package dev.steppe.agent.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URI;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs a GET with version 4 of Amazon's signatures. Without a key, it signs nothing. */
record S3Signer(String keyId, String secret, String token, String region) {
  private static final String ALGORITHM = "AWS4-HMAC-SHA256";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** The one spelling that both sides sign. */
  static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8)
        .replace("+", "%20")
        .replace("*", "%2A")
        .replace("%7E", "~");
  }

  /** The headers to send. The path and query must be {@link #encoded}, and the query sorted. */
  Map<String, String> headers(URI uri, Instant now) {
    if (keyId.isEmpty()) {
      return Map.of();
    }
    String time = TIME.format(now);
    List<String> scope =
        List.of(time.substring(0, time.indexOf('T')), region, "s3", "aws4_request");
    Map<String, String> headers = new TreeMap<>();
    headers.put("host", uri.getRawAuthority());
    headers.put("x-amz-content-sha256", sha256(""));
    headers.put("x-amz-date", time);
    if (!token.isEmpty()) {
      headers.put("x-amz-security-token", token);
    }
    String names = String.join(";", headers.keySet());
    String request =
        String.join(
            "\n",
            "GET",
            uri.getRawPath(),
            Objects.requireNonNullElse(uri.getRawQuery(), ""),
            headers.entrySet().stream()
                .map(h -> h.getKey() + ":" + h.getValue() + "\n")
                .collect(joining()),
            names,
            sha256(""));
    byte[] key = ("AWS4" + secret).getBytes(UTF_8);
    for (String part : scope) {
      key = hmac(key, part);
    }
    byte[] signature =
        hmac(key, String.join("\n", ALGORITHM, time, String.join("/", scope), sha256(request)));
    headers.remove("host");
    headers.put(
        "Authorization",
        "%s Credential=%s/%s,SignedHeaders=%s,Signature=%s"
            .formatted(
                ALGORITHM,
                keyId,
                String.join("/", scope),
                names,
                HexFormat.of().formatHex(signature)));
    return headers;
  }

  @Override
  public String toString() {
    return "S3Signer[" + region + "]";
  }

  private static String sha256(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] hmac(byte[] key, String text) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key, mac.getAlgorithm()));
      return mac.doFinal(text.getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
