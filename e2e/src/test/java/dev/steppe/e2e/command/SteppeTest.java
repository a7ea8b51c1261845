package dev.steppe.e2e.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.cli.Flags;
import dev.steppe.cli.Steppe;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

class SteppeTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @ParameterizedTest
  @ValueSource(strings = {"version", "-v", "-version", "--version"})
  void printsItsVersion(String argument) {
    assertThat(steppe(argument)).isZero();
    assertThat(out.toString()).startsWith("Steppe ").hasLineCount(1);
  }

  @Test
  void listsItsCommandsWhenGivenNone() {
    assertThat(steppe()).isZero();
    assertThat(out.toString()).contains("Usage: steppe", "version");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-h", "-help", "--help"})
  void everyCommandHasHelp(String flag) {
    assertThat(steppe("version", flag)).isZero();
    assertThat(out.toString()).contains("Usage: steppe version");
  }

  @Test
  void aMistypedCommandGetsOneLineWithTheNearestOne() {
    assertThat(steppe("verison")).isEqualTo(1);
    assertThat(err.toString())
        .isEqualTo(
            "Error: Unknown command \"verison\". Did you mean \"version\"? See `steppe -help`.\n");
  }

  @Test
  void anUnknownFlagIsNamedWithoutItsValue() {
    assertThat(steppe("version", "-token=secret")).isEqualTo(1);
    assertThat(err.toString()).contains("Unknown flag \"-token\"").doesNotContain("secret");
  }

  @Test
  void twoDashesBecomeOneOnFlagsButNotOnValues() {
    var run =
        CommandSpec.create()
            .addOption(OptionSpec.builder("-detach").build())
            .addOption(OptionSpec.builder("-var").arity("1").type(String.class).build());
    var root = CommandSpec.create().addSubcommand("run", run);

    assertThat(
            Flags.withOneDash(
                root,
                List.of("run", "--var", "--detach", "--var=a=b", "--detach", "--", "--detach")))
        .containsExactly("run", "-var", "--detach", "-var=a=b", "-detach", "--", "--detach");
  }

  private int steppe(String... args) {
    return Steppe.execute(new PrintWriter(out), new PrintWriter(err), args);
  }
}
