package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** The committed document is the served one, and keeps every promise of the earlier ones. */
class OpenApiDocumentTest {
  private static final Path DOCUMENT = Path.of("../docs/openapi.json");
  private static final Path BASELINE = Path.of("src/test/resources/openapi-baseline.txt");
  private static final String SMALL =
      """
      {"paths": {"/a": {"get": {"parameters": [{"in": "query", "name": "q", "required": false}]}}},
       "components": {"schemas": {"A": {"required": [], "properties": {"N": {"type": "string"}}}}}}
      """;

  @Test
  void theServedDocumentIsCommittedAndBreaksNoEarlierClient() throws IOException {
    JsonNode served = Api.get("/v3/api-docs").json();
    ApiContract contract = ApiContract.of(served);

    assertThat(contract.breaches(new ApiContract(new TreeSet<>(Files.readAllLines(BASELINE)))))
        .as("changes that break a generated client")
        .isEmpty();

    if (Boolean.getBoolean("steppe.regenerate")) {
      Files.writeString(DOCUMENT, text(served));
      Files.write(BASELINE, contract.lines());
    }
    assertThat(
            Files.readString(DOCUMENT).equals(text(served))
                && Files.readAllLines(BASELINE).containsAll(contract.lines()))
        .withFailMessage("docs/openapi.json is stale. Run scripts/update-openapi.")
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          "/a"    ; "/b"    ; removed or changed: GET /a | name
          "q"     ; "r"     ; removed or changed: GET /a | query q
          "N"     ; "M"     ; removed or changed: A | N
          string  ; integer ; removed or changed: A | N | string
          false   ; true    ; newly required: GET /a | query q
          []      ; ["N"]   ; newly required: A | N
          """)
  void aBreakingChangeIsNamed(String before, String after, String breach) {
    assertThat(breachesAfter(before, after)).anyMatch(found -> found.startsWith(breach));
  }

  @Test
  void additionsBreakNothing() {
    assertThat(breachesAfter("\"N\"", "\"M\": {}, \"N\"")).isEmpty();
    assertThat(
            breachesAfter(
                "\"A\"", "\"B\": {\"required\": [\"X\"], \"properties\": {\"X\": {}}}, \"A\""))
        .isEmpty();
  }

  private static List<String> breachesAfter(String before, String after) {
    return ApiContract.of(Api.JSON.readTree(SMALL.replace(before, after)))
        .breaches(ApiContract.of(Api.JSON.readTree(SMALL)));
  }

  /** With sorted keys, since the order in which routes are found is not fixed. */
  private static String text(JsonNode document) {
    JsonMapper json = JsonMapper.shared();
    return json.writerWithDefaultPrettyPrinter()
            .with(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .writeValueAsString(json.treeToValue(document, Map.class))
        + "\n";
  }
}
