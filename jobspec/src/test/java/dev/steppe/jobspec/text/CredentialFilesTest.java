package dev.steppe.jobspec.text;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class CredentialFilesTest {
  private static CredentialFiles holding(String text) {
    return new CredentialFiles(_ -> text.getBytes(UTF_16));
  }

  @Test
  void aTokenFileIsReadAsAnEditorSavedItAndWinsOverTheSetting() throws IOException {
    assertThat(holding("rotated\r\n").consulToken("first", "token.txt")).isEqualTo("rotated");
  }

  @Test
  void aFaultNamesTheFileAndQuotesNothingOfIt() {
    assertThatThrownBy(() -> holding("top secret").pem("ca.der", "", ""))
        .hasMessage("The ca-file ca.der is not in PEM form");
    assertThatThrownBy(() -> holding("top secret").consulToken("", "token.txt"))
        .hasMessage("Consul's token must be one word of printable ASCII");
  }
}
