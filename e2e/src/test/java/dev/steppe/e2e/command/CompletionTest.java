package dev.steppe.e2e.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.InProcessCli;
import dev.steppe.e2e.harness.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompletionTest {
  @Test
  void bashCompletesCommandsAndFlags(@TempDir Path folder) {
    String script =
        InProcessCli.save(folder, "completion", InProcessCli.offline("completion").succeeds());

    assertThat(complete(script, "job rest")).isEqualTo("restart");
    assertThat(complete(script, "job restart -batch-s")).isEqualTo("-batch-size");
  }

  private static String complete(String script, String typed) {
    String asBashWould =
        """
        source "$1"; COMP_LINE="steppe $2"; COMP_WORDS=($COMP_LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _complete_steppe; echo "${COMPREPLY[@]}"
        """;
    return Program.start(List.of("bash", "-c", asBashWould, "bash", script, typed), Map.of())
        .result()
        .out()
        .strip();
  }
}
