package dev.steppe.e2e.command;

import static dev.steppe.e2e.harness.InProcessCli.*;
import static java.nio.charset.StandardCharsets.*;
import static org.assertj.core.api.Assertions.*;

import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobFileTest {
  private static final String JOB =
      """
      variable "greeting" {}
      job "hello" {
        task "say" {
          driver = "raw_exec"
          config { command = "/bin/true" }
          env { GREETING = var.greeting }
        }
      }
      """;

  @TempDir Path folder;

  @Test
  void aSyntaxErrorGivesFileLineColumnAndTheLine() {
    String file = save(folder, "broken.nomad.hcl", "job \"a\" {\n  priority = = 5\n}\n");

    assertThat(offline("job", "validate", file).exits(1))
        .contains("broken.nomad.hcl:2:14", "priority = = 5");
    assertThat(offline("job", "plan", file).exits(255)).contains("broken.nomad.hcl:2:14");
  }

  @Test
  void anUnknownFieldIsNamedWithTheNearestKnownOne() {
    String file = save(folder, "typo.nomad.hcl", JOB.replace("command", "comand"));

    assertThat(offline("job", "validate", "-var", "greeting=hi", file).exits(1))
        .contains("\"comand\"", "\"command\"", "typo.nomad.hcl:5:");
  }

  @Test
  void filesAsPeopleSaveThemGiveTheSameJob() throws IOException {
    String variables = "greeting = \"Grüße 你好\"\n";
    String clean = output(save(folder, "clean.hcl", JOB), save(folder, "clean.vars", variables));
    assertThat(clean).contains("Grüße 你好");

    for (var charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
      UnaryOperator<String> saved =
          text -> "\uFEFF" + text.strip().replace("\n", "\r\n").replace("  ", "\t");
      Path job = Files.writeString(folder.resolve("saved.hcl"), saved.apply(JOB), charset);
      Path values =
          Files.writeString(folder.resolve("saved.vars"), saved.apply(variables), charset);

      assertThat(output(job.toString(), values.toString())).as(charset.name()).isEqualTo(clean);
    }
  }

  @Test
  void fileFunctionsReadThisMachinesDisk() {
    String greeting = save(folder, "greeting.txt", "from a file");
    String file = save(folder, "job.hcl", JOB.replace("var.greeting", "file(var.greeting)"));

    assertThat(offline("job", "run", "-output", "-var", "greeting=" + greeting, file).succeeds())
        .contains("from a file");
  }

  @Test
  void anUndeclaredVariableIsRefusedUnlessStrictnessIsOff() {
    String file = save(folder, "job.hcl", JOB);

    assertThat(offline("job", "validate", "-var=greeting=a", "-var=other=b", file).exits(1))
        .contains("other");
    assertThat(
            offline("job", "validate", "-hcl2-strict", "-var=greeting=a", "-var=other=b", file)
                .exits(1))
        .contains("other");
    offline("job", "validate", "-hcl2-strict=false", "-var=greeting=a", "-var=other=b", file)
        .succeeds();
  }

  @Test
  void aMissingFileAndAnAbsentServerAreEachOneLine() {
    assertThat(offline("job", "run", "nope.hcl").exits(1).lines())
        .singleElement()
        .asString()
        .contains("there is no file nope.hcl");
    assertThat(
            offline("job", "status", "-address=http://127.0.0.1:" + TestServices.freePort())
                .exits(1)
                .lines())
        .singleElement()
        .asString()
        .contains("No answer from a server", "steppe dev");
  }

  private static String output(String job, String variables) {
    return offline("job", "run", "-output", "-var-file", variables, job).succeeds();
  }
}
