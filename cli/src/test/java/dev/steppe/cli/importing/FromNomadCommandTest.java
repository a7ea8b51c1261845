package dev.steppe.cli.importing;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FromNomadCommandTest {

  @ParameterizedTest
  @CsvSource({
    "http://localhost:4646/, '', true",
    "https://nomad.example.com:4646, '', false",
    "https://nomad.example.com:4646, https://nomad.example.com:4646/, true",
    "http://127.0.0.1:4646, http://127.0.0.1:4747, false"
  })
  void aShellWithoutAnAddressIsForTheLocalNomad(String from, String nomadAddr, boolean expected) {
    assertThat(FromNomadCommand.shellIsFor(from, nomadAddr)).isEqualTo(expected);
  }
}
