package dev.steppe.api.acl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.api.platform.db.Documents;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenTest {
  @ParameterizedTest
  @CsvSource({"NODE, all", "MANAGEMENT, ''"})
  void aJoinTokenThatWasStoredWithoutPoolsStillOpensAll(String type, String pools) {
    String stored =
        """
        {"format": 1, "value": {"accessor": "%s", "name": "", "type": "%s", "policies": [], "global": false, "expiresAt": null}}
        """
            .formatted(UUID.randomUUID(), type);

    assertThat(String.join(",", Documents.read(stored, Token.class).nodePools())).isEqualTo(pools);
  }
}
