package dev.steppe.api.login;

import java.time.Duration;

/**
 * A way to sign in.
 *
 * @param preferred whether it is used when a client names none
 * @param hasSecret whether a client secret is sealed for it
 * @param seed random and never shown. A sign-in's state, nonce and verifier are derived from it
 */
record AuthMethod(
    String name,
    Type type,
    boolean global,
    String tokenNameFormat,
    Duration tokenLife,
    boolean preferred,
    ProviderSettings provider,
    ClaimMappings mappings,
    boolean hasSecret,
    String seed) {

  enum Type {
    /** A person signs in at the provider, with a browser. */
    OIDC,
    /** A program presents a token that it already has. */
    JWT
  }

  @Override
  public String toString() {
    return "auth method " + name;
  }
}
