package dev.steppe.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.steppe.jobspec.text.Hints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class SuggestedCommandsTest {
  private static final Pattern HINT = Pattern.compile("`steppe ([^`\"]+)`");

  @Test
  void everyCommandThatAMessageNamesIsWhole() throws IOException {
    List<String> hints = new ArrayList<>();
    try (Stream<Path> files =
        Files.find(
            Path.of(".."),
            Integer.MAX_VALUE,
            (file, _) -> file.toString().matches("\\.\\./[^/]+/src/main/.*\\.java"))) {
      for (Path file : files.toList()) {
        HINT.matcher(Files.readString(file)).results().forEach(hint -> hints.add(hint.group(1)));
      }
    }
    CommandLine steppe = Steppe.withAllSubcommands();

    assertThat(hints)
        .hasSizeGreaterThan(20)
        .allSatisfy(hint ->
            assertThatCode(() ->
                    steppe.parseArgs(
                        hint.replaceAll("%(\\d\\$)?[sd]|\\b[A-Z]+\\b", "1").split(" ")))
                .as(hint)
                .doesNotThrowAnyException());
  }

  @Test
  void argumentsAreQuotedForAShell() {
    assertThat(Hints.in("prod", "job redeploy", "it's $HOME"))
        .isEqualTo("steppe job redeploy -namespace=prod 'it'\\''s $HOME'");
    assertThat(Hints.in("default", "job status", "-odd")).isEqualTo("steppe job status -- -odd");
  }
}
