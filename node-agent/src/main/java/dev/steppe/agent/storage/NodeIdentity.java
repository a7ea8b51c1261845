package dev.steppe.agent.storage;

import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.UUID;

/** What makes an agent the same node after a restart. */
public record NodeIdentity(UUID id, String secret) {
  private static final int SECRET_BYTES = 32;
  private static final SecureRandom RANDOM = new SecureRandom();

  public static String newSecret() {
    byte[] bytes = new byte[SECRET_BYTES];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  @Override
  public String toString() {
    return "node " + id;
  }
}
