package dev.steppe.jobspec.driver;

/**
 * A key that a driver's config does not have, or a value of the wrong type.
 *
 * @param key the top-level key under which it is, or empty for the config as a whole
 */
public record ConfigError(String key, String summary, String detail) {}
