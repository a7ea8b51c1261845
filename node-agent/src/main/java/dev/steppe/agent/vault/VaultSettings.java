package dev.steppe.agent.vault;

import dev.steppe.jobspec.template.TemplateQuery;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How the node reaches one Vault cluster. The default one is under {@code steppe.vault}, and others
 * are under {@code steppe.vault.clusters.NAME}.
 *
 * @param namespace for tasks that name none, and so is {@code role}
 * @param authPath where the auth method that trusts the servers is mounted
 * @param refresh how often a secret that has no lease is read again
 */
public record VaultSettings(
    @Nullable URI address,
    @Nullable Path caFile,
    @Nullable Path clientCert,
    @Nullable Path clientKey,
    @DefaultValue("") String namespace,
    @DefaultValue(VaultSettings.USUAL_AUTH_PATH) String authPath,
    @DefaultValue("") String role,
    @DefaultValue("5m") Duration refresh) {
  public static final String USUAL_AUTH_PATH = "jwt-nomad";
  private static final String PREFIX = "steppe.vault";

  public VaultSettings {
    if (address != null
        && (address.getHost() == null
            || address.getUserInfo() != null
            || !List.of("http", "https").contains("" + address.getScheme()))) {
      throw new IllegalArgumentException(
          "Vault's address must be like https://vault.example.com:8200");
    }
    authPath = TemplateQuery.withoutOuterSlashes(authPath);
  }

  /** By name. */
  public static Map<String, VaultSettings> clusters(Binder binder) {
    Map<String, VaultSettings> clusters =
        new TreeMap<>(
            binder
                .bind(PREFIX + ".clusters", Bindable.mapOf(String.class, VaultSettings.class))
                .orElseGet(Map::of));
    binder
        .bind(PREFIX, VaultSettings.class)
        .ifBound(usual -> clusters.putIfAbsent("default", usual));
    return clusters;
  }
}
