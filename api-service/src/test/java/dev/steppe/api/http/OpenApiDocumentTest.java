package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.io.support.PropertiesLoaderUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** The committed document is the served one, and keeps every promise of the earlier ones. */
class OpenApiDocumentTest {
  private static final Path DOCUMENT = Path.of("../docs/openapi.json");
  private static final Path BASELINE = Path.of("src/test/resources/openapi-baseline.txt");
  private static final String DESCRIPTIONS = "openapi-descriptions.properties";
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

  @Test
  void everySchemaPropertyAndParameterIsDescribedInTextThatFitsAComment() {
    List<Part> parts = parts();

    assertThat(parts).hasSizeGreaterThan(1000);
    assertThat(parts.stream().filter(part -> part.description().isBlank()).map(Part::place))
        .as("missing from %s", DESCRIPTIONS)
        .isEmpty();
    assertThat(parts)
        .filteredOn(part -> part.description().contains("*/") || part.description().contains("\\"))
        .as("would break a generated comment")
        .isEmpty();
  }

  @Test
  void everyDescriptionIsUsed() throws IOException {
    Set<String> used = new HashSet<>();
    parts().forEach(part -> part.keys().forEach(key -> used.add(key + "=" + part.description())));

    assertThat(PropertiesLoaderUtils.loadAllProperties(DESCRIPTIONS).entrySet())
        .isNotEmpty()
        .filteredOn(entry -> !used.contains(entry.getKey() + "=" + entry.getValue()))
        .as("unused in %s", DESCRIPTIONS)
        .isEmpty();
  }

  @Test
  void whatANodeAnswersHasASchema() {
    assertThat(Api.get("/v3/api-docs").json().path("paths").properties())
        .filteredOn(
            path -> path.getKey().startsWith("/v1/client/") && !path.getKey().endsWith("/exec"))
        .isNotEmpty()
        .allSatisfy(path ->
            assertThat(path.getValue().findPath("200").findValues("schema"))
                .as(path.getKey())
                .isNotEmpty());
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

  /** A schema, property or parameter, with the keys that could describe it, its own first. */
  private record Part(List<String> keys, String description) {
    Part(List<String> keys, JsonNode node) {
      this(keys, node.path("description").asString(""));
    }

    String place() {
      return keys.getFirst();
    }
  }

  private static List<Part> parts() {
    JsonNode served = Api.get("/v3/api-docs").json();
    List<Part> parts = new ArrayList<>();
    served
        .at("/components/schemas")
        .forEachEntry((name, schema) -> {
          parts.add(new Part(List.of(name), schema));
          schema
              .path("properties")
              .forEachEntry((field, property) ->
                  parts.add(new Part(List.of(name + "." + field, "*." + field), property)));
        });
    served
        .path("paths")
        .forEachEntry((path, methods) -> {
          for (JsonNode operation : methods) {
            operation
                .path("parameters")
                .forEach(parameter -> parts.add(parameter(path, parameter)));
          }
        });
    return parts;
  }

  private static Part parameter(String path, JsonNode parameter) {
    List<String> keys = new ArrayList<>();
    for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
      keys.add(path.substring(0, end) + "?" + parameter.path("name").asString());
    }
    return new Part(keys, parameter);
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
