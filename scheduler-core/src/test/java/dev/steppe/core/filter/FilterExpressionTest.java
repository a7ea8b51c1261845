package dev.steppe.core.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterExpressionTest {
  private static final Map<String, Object> DATA =
      Map.of(
          "Name",
          "web-1",
          "Count",
          3,
          "Up",
          true,
          "notes",
          "",
          "Tags",
          List.of("blue", "v1.2"),
          "Meta",
          Map.of("team", "shop", "a/b c", "x\"y"),
          "Groups",
          List.of(
              Map.of("Name", "app", "Ports", List.of(80, 443)),
              Map.of("Name", "db", "Ports", List.of())));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Name == "web-1"                                   | true
          Name!=`web-1`                                     | false
          Count == 3.0 and Up == true                       | true
          blue in Tags and v1.2 in Tags                     | true
          blu in Tags                                       | false
          web in Name and team in Meta                      | true
          Tags not contains "red"                           | true
          Tags.1 == "v1.2"                                  | true
          Meta["a/b c"] == "x\\"y"                          | true
          "/Meta/a~1b c" matches `^x.y$`                    | true
          Name not matches "^db"                            | true
          notes is empty and Tags is not empty              | true
          Meta.gone == ""                                   | false
          Meta.gone != x and Meta.gone is nil               | true
          Up == true or Up == false and Count == 4          | true
          (Up == true or Up == false) and Count == 4        | false
          not Up == true and Count == 4                     | false
          any Groups as g { 443 in g.Ports }                | true
          all Groups as g { g.Ports is not empty }          | false
          any Meta as key { key == team }                   | true
          any Tags as i, tag { i == 1 and tag == blue }     | false
          any Meta as _, v { v == shop }                    | true
          """)
  void tests(String expression, boolean holds) {
    assertThat(FilterExpression.parse(expression).holdsFor(DATA)).isEqualTo(holds);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Name = web          | at character 6
          Name == "web        | closing quote
          Name == web-1       | or the end at character 12
          "web" == Name       | a selector in place of "web"
          Name matches "("    | regular expression
          Name matches "\\d"  | backticks
          Nmae == web         | "Nmae" does not exist
          Count == many       | is a number
          Tags == blue        | cannot be compared
          """)
  void refuses(String expression, String message) {
    assertThatThrownBy(() -> FilterExpression.parse(expression).holdsFor(DATA))
        .isInstanceOf(FilterException.class)
        .hasMessageContaining(message);
  }

  @Test
  void sizeAndWorkAreBounded() {
    assertThatThrownBy(() -> FilterExpression.parse("(".repeat(4000))).hasMessageContaining("deep");
    FilterExpression slow =
        FilterExpression.parse("any Tags as t { ".repeat(30) + "t == none" + " }".repeat(30));
    assertThatThrownBy(() -> slow.holdsFor(DATA)).hasMessageContaining("too long");
  }

  @Test
  void namesWhatItReads() {
    assertThat(FilterExpression.parse("any list.a as x { x == b or c in value.d }").selectors())
        .containsExactly(List.of("list", "a"), List.of("value", "d"));
  }
}
