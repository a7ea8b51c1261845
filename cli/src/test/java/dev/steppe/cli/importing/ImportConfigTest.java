package dev.steppe.cli.importing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.cli.Steppe;
import dev.steppe.cli.role.RoleSettings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class ImportConfigTest {
  private static final Path FILES = Path.of("src/test/resources/importing");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"agent.hcl", "agent.json"})
  void bothFormsGiveTheSameSettingsHoweverTheyWereSaved(String name) throws IOException {
    String text = Files.readString(FILES.resolve(name));
    String expected = Files.readString(FILES.resolve("agent.yaml"));

    assertThat(run(0, save(name, text))).isEqualTo(expected).doesNotContain("-secret");
    assertThat(
            run(0, save(name, "\uFEFF" + text.strip().replace("\n", "\r\n").replace("  ", "\t"))))
        .isEqualTo(expected);
  }

  @Test
  void aRoleReadsWhatItPrints() {
    var settings = new RoleSettings(Map.of(), FILES.resolve("agent.yaml"));
    var binder = new Binder(new MapConfigurationPropertySource(settings.properties()));

    assertThat(binder.bind("steppe.agent.meta", Bindable.mapOf(String.class, String.class)).get())
        .isEqualTo(Map.of("rack", "010", "connect.Label", "a: \"b\" # é"));
  }

  @Test
  void inAFolderALaterFileWins() throws IOException {
    save("10-base.hcl", "datacenter = \"one\"\nclient { meta { a = \"1\" } }");
    save("20-host.json", "{\"datacenter\": \"two\"}");
    save("notes.txt", "not read");

    assertThat(run(0, folder))
        .startsWith("steppe.agent.datacenter: \"two\"\n\"steppe.agent.meta[a]\": 1\n");
  }

  @Test
  void aMistakeIsNamedByItsPlaceAndNotQuoted() throws IOException {
    assertThat(run(1, save("bad.hcl", "consul {\n  token = \"hunter2\n}")))
        .contains("bad.hcl:2")
        .doesNotContain("hunter2");
    assertThat(run(1, save("empty.hcl", "# only this"))).contains("no setting");
    assertThat(run(1, save("job.hcl", "job \"web\" {}"))).contains("is a job");
  }

  private Path save(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private static String run(int exitCode, Path file) {
    var out = new StringWriter();
    var err = new StringWriter();
    assertThat(
            Steppe.execute(
                new PrintWriter(out), new PrintWriter(err), "import", "config", file.toString()))
        .as(err.toString())
        .isEqualTo(exitCode);
    return (exitCode == 0 ? out : err).toString();
  }
}
