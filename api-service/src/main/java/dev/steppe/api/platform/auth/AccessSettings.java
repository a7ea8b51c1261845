package dev.steppe.api.platform.auth;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Whether the server asks for tokens.
 *
 * @param joinToken a secret with which nodes may join, besides the stored tokens of type node
 * @param joinTokenFile a file that holds such a secret, and is read whenever a node joins
 * @param joinTokenPools the pools that this secret opens
 */
@ConfigurationProperties("steppe.acl")
public record AccessSettings(
    @DefaultValue("true") boolean enabled,
    @DefaultValue("") String joinToken,
    @Nullable Path joinTokenFile,
    @DefaultValue("default") List<String> joinTokenPools) {
  @Override
  public String toString() {
    return "AccessSettings[enabled=" + enabled + "]";
  }
}
