package dev.steppe.agent.vault;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class VaultSettingsTest {
  @Test
  void onlyTheClustersThatAreSetExist() {
    assertThat(clusters(Map.of())).isEmpty();
    assertThat(clusters(Map.of("steppe.vault.address", "https://a:8200")))
        .containsOnlyKeys("default");
    assertThat(clusters(Map.of("steppe.vault.clusters.pci.address", "https://b:8200")))
        .containsOnlyKeys("pci");
  }

  private static Map<String, VaultSettings> clusters(Map<String, String> settings) {
    return VaultSettings.clusters(new Binder(new MapConfigurationPropertySource(settings)));
  }
}
