package dev.steppe.api.variable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;

class EncryptionTest {
  private static final Map<String, String> SECRET = Map.of("password", "hunter2");

  private final Variables variables = TestServer.shared().bean(Variables.class);
  private final JdbcClient jdbc = TestServer.shared().bean(JdbcClient.class);

  @TempDir Path folder;

  private Variables withKeyFile(String file) {
    var keyring = new Keyring(file);
    return new Variables(
        TestServer.shared().bean(VariableRows.class),
        TestServer.shared().bean(LockTable.class),
        TestServer.shared().bean(Commits.class),
        keyring,
        new RootKeys(TestServer.shared().bean(RootKeyRows.class), keyring),
        TestServer.shared().bean(Namespaces.class),
        TestServer.shared().bean(AuditTrail.class));
  }

  @Test
  void theDatabaseHoldsNothingReadableOrMovable() {
    variables.put("default", "sealed/a", SECRET, null);
    variables.put("default", "sealed/b", Map.of("other", "x"), null);
    String row = "SELECT sealed FROM variable WHERE path = 'sealed/a'";

    assertThat(
            jdbc.sql("SELECT encode((%s), 'escape')".formatted(row)).query(String.class).single())
        .doesNotContain("password", "hunter2");
    jdbc.sql("UPDATE variable SET sealed = (%s) WHERE path = 'sealed/b'".formatted(row)).update();
    assertThatThrownBy(() -> variables.find("default", "sealed/b")).hasMessageContaining("altered");
  }

  @Test
  void aMissingOrWrongKeyIsNamedAndLosesNothing() {
    variables.put("default", "kept", SECRET, null);
    Variables wrong = withKeyFile(KeyFile.createIfAbsent(folder.resolve("key")).toString());

    for (Variables server : new Variables[] {wrong, withKeyFile("")}) {
      assertThatThrownBy(() -> server.find("default", "kept"))
          .hasMessageContaining("-variable-key-file");
      assertThatThrownBy(() -> server.put("default", "kept", Map.of("a", "b"), null))
          .hasMessageContaining("-variable-key-file");
    }
    assertThat(variables.find("default", "kept").orElseThrow().items()).isEqualTo(SECRET);
  }

  @Test
  void aNewFirstKeyStillReadsWhatTheOldOneWrote() throws IOException {
    Path old = KeyFile.createIfAbsent(folder.resolve("old"));
    Path both = KeyFile.createIfAbsent(folder.resolve("both"));
    Files.writeString(
        both, "\uFEFF" + Files.readString(both).strip() + "\r\n" + Files.readString(old).strip());
    var before = new Keyring(old.toString());
    var after = new Keyring(both.toString());

    assertThat(after.currentId()).isNotEqualTo(before.currentId());
    assertThat(
            after.open(
                "n",
                "p",
                before.currentId(),
                before.seal("n", "p", before.currentId(), new byte[] {7})))
        .containsExactly(7);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(old)))
        .isEqualTo("rw-------");
  }

  @Test
  void aBadKeyFileIsNamedButNotShown() throws IOException {
    Path file = Files.writeString(folder.resolve("bad"), "hunter2");

    assertThatThrownBy(() -> new Keyring(file.toString()))
        .hasMessageContainingAll(file.toString(), "32 bytes")
        .hasMessageNotContaining("hunter2");
    assertThatThrownBy(() -> new Keyring(file + "-absent")).hasMessageContaining("Cannot read");
  }
}
