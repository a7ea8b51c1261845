package dev.steppe.api.login;

import dev.steppe.api.platform.error.Refusal;

/** Why a sign-in fails. No reason quotes a token, a code or a secret. */
final class LoginRefusals {
  private LoginRefusals() {}

  static Refusal denied(String reason) {
    return new Refusal(Refusal.Kind.FORBIDDEN, "Permission denied: " + reason + ".");
  }

  static Refusal providerFailed(String problem) {
    return new Refusal(Refusal.Kind.UNAVAILABLE, "Cannot sign in: " + problem + ".");
  }
}
