package dev.steppe.api.acl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

class BootstrapProofTest {
  @ParameterizedTest
  @CsvSource({"127.0.0.1, true", "0:0:0:0:0:0:0:1, true", "192.0.2.5, true", "192.0.2.9, false"})
  void onlyLoopbackAndTheServersOwnAddressAreItsMachine(String peer, boolean same) {
    assertThat(BootstrapProof.isSameMachine(peer, "192.0.2.5")).isEqualTo(same);
  }

  @Test
  void aSecretThatCouldNeverBeUsedIsRefusedAtTheStart(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("token"), "hunter2");
    var settings = new StandardEnvironment();
    settings
        .getPropertySources()
        .addFirst(
            new MapPropertySource(
                "test", Map.of("steppe.acl.bootstrap-token-file", file.toString())));

    assertThatThrownBy(() -> new BootstrapProof(settings))
        .hasMessageContaining("must hold a UUID")
        .hasMessageNotContaining("hunter2");
  }
}
