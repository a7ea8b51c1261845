package dev.steppe.api.variable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.testing.TestServer;
import dev.steppe.testing.TestServices;
import dev.steppe.wire.variable.VariableView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class KeyRotationTest {
  @Test
  void variablesMoveToANewKeyAndANewKeyFileWhileTwoServersRun(@TempDir Path folder)
      throws IOException {
    Path file = KeyFile.createIfAbsent(folder.resolve("key"));
    Path next = KeyFile.createIfAbsent(folder.resolve("next"));
    var database = TestServices.newDatabase();
    try (var one = TestServer.start(database, Map.of(KeyFile.PROPERTY, file.toString()));
        var other = TestServer.start(database, Map.of(KeyFile.PROPERTY, file.toString()))) {
      Variables variables = one.bean(Variables.class);
      VariableRows rows = one.bean(VariableRows.class);
      IntStream.range(0, 130)
          .forEach(n -> variables.put("default", "v/" + n, Map.of("n", "" + n), null));
      List<VariableView> before = variables.list("default", "");
      Files.writeString(file, Files.readString(next) + Files.readString(file));

      one.bean(KeyRotation.class).rotate();
      String key = one.bean(KeyRotation.class).rotate().value();

      assertThat(rows.findKeyIds()).containsExactly(key);
      assertThat(one.bean(RootKeys.class).list()).extracting(Stored::value).containsExactly(key);
      assertThat(variables.list("default", "")).as("indexes and times").isEqualTo(before);
      assertThat(other.bean(Variables.class).find("default", "v/129").orElseThrow().items())
          .containsEntry("n", "129");
      other.bean(Variables.class).put("default", "later", Map.of("a", "b"), null);
      assertThat(rows.findKeyIds()).containsExactly(key);
      assertThat(withOnly(next, one).find("default", "v/0").orElseThrow().items())
          .as("without the old key")
          .containsEntry("n", "0");

      Variables stranger = withOnly(KeyFile.createIfAbsent(folder.resolve("lost")), one);
      assertThatThrownBy(() -> stranger.find("default", "v/0"))
          .hasMessageContaining("-variable-key-file");
      stranger
          .list("default", "")
          .forEach(variable -> stranger.purge("default", variable.path(), null));
      assertThat(stranger.put("default", "afresh", Map.of("a", "b"), null).applied()).isTrue();
    }
  }

  private static Variables withOnly(Path file, TestServer server) {
    var keyring = new Keyring(file.toString());
    return new Variables(
        server.bean(VariableRows.class),
        server.bean(LockTable.class),
        server.bean(Commits.class),
        keyring,
        new RootKeys(server.bean(RootKeyRows.class), keyring),
        server.bean(Namespaces.class),
        server.bean(AuditTrail.class));
  }
}
