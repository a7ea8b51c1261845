package dev.steppe.api.platform.auth;

/** Finds out who presents a secret. */
public interface Callers {
  /** Whether access control is on. If not, every caller may do everything. */
  boolean enabled();

  /**
   * The caller as things stand now, so ask again for each request. An empty secret has the
   * anonymous policy, and one that is unknown or has expired may do nothing.
   */
  Caller of(String secret);

  /** As {@link #of} would answer if access control were on. */
  Caller strictly(String secret);
}
