package dev.steppe.jobspec.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.re2j.PatternSyntaxException;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
  @Test
  void bytesThatAreNotUtf8AreNamedWithTheirPlace() {
    assertThatThrownBy(
            () -> SavedText.decode("web.hcl", "a = 1\r\nb = \"café\"".getBytes(ISO_8859_1)))
        .isInstanceOf(UnreadableTextException.class)
        .hasMessage(
            "web.hcl:2:9: Invalid character encoding; The byte 0xE9 is not valid UTF-8. Save the file as UTF-8.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void anEncodingWithNoMarkIsRefusedAndNotGuessed(String encoding) {
    assertThatThrownBy(
            () -> SavedText.decode("web.hcl", "a = \"café\"".getBytes(Charset.forName(encoding))))
        .isInstanceOf(UnreadableTextException.class)
        .hasMessageStartingWith("web.hcl:1:")
        .hasMessageContaining("the file is not text, or is UTF-16 with no byte order mark");
  }

  @Test
  void utf16ThatIsCutShortIsNamed() {
    assertThatThrownBy(() -> SavedText.decode("web.hcl", new byte[] {-1, -2, 'a', 0, 'b'}))
        .hasMessageContaining("UTF-16LE");
  }

  @Test
  void theNearestNameIsOfferedOnlyWhenItIsClose() {
    List<String> known = List.of("count", "constraint", "cpu", "datacenters");

    assertThat(Names.nearest("cuont", known)).contains("count");
    assertThat(Names.nearest("DataCenter", known)).contains("datacenters");
    assertThat(Names.nearest("memory", known)).isEmpty();
  }

  @Test
  void aQuotedNameIsShortAndPrintable() {
    assertThat(Names.quoted("a\nb")).isEqualTo("\"a?b\"");
    assertThat(Names.quoted("a".repeat(65))).isEqualTo("\"" + "a".repeat(64) + "...\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$",
        "(\\d{1,3}\\.){3}\\d{1,3}",
        "(?i)größe|[а-я]",
        "\\x{1000}{3}",
        ".{1000}",
        "^.{1,255}$"
      })
  void everydayRegularExpressionsCompile(String expression) {
    assertThat(Regexes.compile(expression).pattern()).isEqualTo(expression);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(a{100}){100}",
        "(a{100})\\Q\\E{100}",
        "(\\Q)\\Ea{100}\\)){100}",
        "([[:alpha:])]a{100}){9,100}",
        "(?i)\u1C80",
        "(?si:[a-\uFFFF])"
      })
  void regularExpressionsThatWouldNotFinishCompilingAreRefused(String expression) {
    assertThatThrownBy(() -> Regexes.compile(expression))
        .isInstanceOf(PatternSyntaxException.class);
  }
}
