package dev.steppe.api.identity;

import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Under {@code steppe.identity}.
 *
 * @param issuer the servers' address for those who check identities; without it there is no
 *     discovery
 * @param vaultAudience that of the identity which a task logs in with, unless it declares its own
 */
@ConfigurationProperties("steppe.identity")
record IdentitySettings(
    @DefaultValue("") String issuer, @DefaultValue("vault.io") List<String> vaultAudience) {
  IdentitySettings {
    if (!issuer.isEmpty() && !issuer.matches("https?://[^\\s?#]*[^\\s?#/]")) {
      throw new IllegalArgumentException(
          "steppe.identity.issuer must be like https://steppe.example.com, with no last slash");
    }
  }
}
