package dev.steppe.cli.role;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.cli.Steppe;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoleFlagsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dev -port=70000                      | "70000" is not a whole number from 1 to 65535
          dev --nodes -1                       | "-1" is not a whole number from 0 to 100
          dev -node-memory=2GB                 | "2GB" is not a whole number from 1 to
          dev -consul-addr=ftp://127.0.0.1     | expected an address such as
          dev -consul-addr=me:secret@127.0.0.1 | expected an address such as
          dev -nodse=3                         | Did you mean "-nodes"?
          agent                                | -data-dir
          agent -config=absent.yaml            | Cannot read the configuration file absent.yaml
          agent -config=agent.hcl              | must end in .yaml
          agent -data-dir=x -tls-cert=pom.xml  | -tls-cert and -tls-key go together
          agent -data-dir=x -ca-cert=pom.xml   | pom.xml holds no certificate
          server -advertise=a.example:4646     | with no port
          server -database-url=postgres://127.0.0.1/db                    | must start with jdbc:
          server -database-url=jdbc:postgresql://127.0.0.1/?password=secret | no credentials
          consul-sync -database-url=jdbc:postgresql://me:secret@127.0.0.1/ | no credentials
          """)
  void aBadFlagIsRefusedInOneLine(String arguments, String complaint) {
    var printed = new StringWriter();
    var writer = new PrintWriter(printed);

    assertThat(Steppe.execute(writer, writer, arguments.split(" ", -1))).isEqualTo(1);
    assertThat(printed.toString()).contains(complaint).doesNotContain("secret").hasLineCount(1);
  }

  @Test
  void aPasswordFileMayBeSavedWithAByteOrderMarkAndCrLf(@TempDir Path temp) throws Exception {
    var flags = new DatabaseFlags();
    flags.url = "jdbc:postgresql://127.0.0.1/steppe";
    flags.passwordFile = Files.writeString(temp.resolve("password"), "\uFEFFtwo words \r\n");

    assertThat(DatabaseFlags.completed(new RoleSettings(flags.properties(), null)))
        .containsEntry("spring.datasource.password", "two words ");
  }
}
