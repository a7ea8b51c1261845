package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class OpenApiTest {
  private final JsonNode document = Api.get("/v3/api-docs").json();

  @Test
  void everyOperationHasASummaryAndANameOfItsOwn() {
    List<JsonNode> operations =
        document
            .path("paths")
            .propertyStream()
            .filter(path -> path.getKey().startsWith("/v1/"))
            .flatMap(path -> path.getValue().valueStream())
            .toList();

    assertThat(operations)
        .hasSizeGreaterThan(40)
        .allMatch(operation -> operation.hasNonNull("summary"));
    assertThat(operations)
        .map(operation -> operation.path("operationId").asString())
        .doesNotHaveDuplicates()
        .contains("registerJob", "planJob");
  }

  @Test
  void everyReferenceResolves() {
    assertThat(document.findValuesAsString("$ref"))
        .isNotEmpty()
        .allMatch(ref -> document.at(ref.substring(1)).isObject())
        .filteredOn(ref -> !document.at(ref.substring(1)).has("properties"))
        .as("the schemas without fields")
        .containsOnly("#/components/schemas/RedeployOperation", "#/components/schemas/Done");
  }

  @Test
  void realAnswersHoldOnlyWhatTheirSchemasDescribe() {
    var app = new TestJob();
    app.deploy(app.file(TestJob.QUICK_UPDATES, "network {\n port \"http\" {}\n}"));

    matchesRoute("/v1/job/{id}", "get", app.read(""));
    matchesRoute("/v1/jobs", "get", Api.get("/v1/jobs?prefix=" + app.id).json());
    matchesRoute("/v1/job/{id}/deployment", "get", app.read("/deployment"));
    matchesRoute(
        "/v1/job/{id}/plan",
        "put",
        app.plan(app.release("r2").replace("memory = 100", "memory = 600")).json());
    matchesRoute(
        "/v1/node/{id}/allocations",
        "get",
        Api.get("/v1/node/" + app.node.id() + "/allocations").json());
    matchesRoute("/v1/node/{id}", "get", Api.get("/v1/node/" + app.node.id()).json());
    matchesRoute("/v1/status/leader", "get", Api.get("/v1/status/leader").json());
  }

  @Test
  void swaggerUiIsServed() {
    assertThat(Api.get("/swagger-ui/index.html").text()).contains("swagger-ui-bundle.js");
  }

  private void matchesRoute(String path, String method, JsonNode answer) {
    matches(
        path,
        document
            .path("paths")
            .path(path)
            .path(method)
            .at("/responses/200/content/application~1json/schema"),
        answer);
  }

  private void matches(String at, JsonNode declared, JsonNode value) {
    JsonNode schema =
        declared.has("$ref")
            ? document.at(declared.path("$ref").asString().substring(1))
            : declared;
    if (value.isNull() || schema.isBoolean() || (schema.isObject() && schema.isEmpty())) {
      return;
    }
    String type =
        value.isIntegralNumber() ? "integer" : value.getNodeType().name().toLowerCase(Locale.ROOT);
    assertThat(schema.path("type").toString()).as(at).contains(type);
    if (value.isArray()) {
      value.forEach(item -> matches(at + "[]", schema.path("items"), item));
    }
    value.forEachEntry((key, entry) -> {
      JsonNode property =
          schema.path("properties").has(key)
              ? schema.path("properties").path(key)
              : schema.path("additionalProperties");
      assertThat(property.isMissingNode()).as(at + "." + key + " is undescribed").isFalse();
      matches(at + "." + key, property, entry);
    });
  }
}
