package dev.steppe.jobspec.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.jobspec.driver.Drivers;
import dev.steppe.jobspec.render.JobJson;
import dev.steppe.jobspec.render.JobJsonSchema;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Declaration;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class DeclarationsTest {
  /**
   * Every block that a job or a driver's config can hold. Resolving one checks its declarations.
   */
  static Set<BlockType> blockTypes() {
    var types = new LinkedHashSet<BlockType>();
    collect(BlockType.of(Job.class), types);
    Drivers.names().forEach(driver -> collect(Drivers.named(driver).orElseThrow().schema(), types));
    return types;
  }

  private static void collect(BlockType type, Set<BlockType> types) {
    if (types.add(type)) {
      type.accepted().stream()
          .filter(field -> field.shape().isBlock())
          .forEach(field -> collect(field.block(), types));
    }
  }

  @Test
  void aComponentWithNoDeclarationIsRefused() {
    record Forgetful(@Field(doc = "Declared.") String declared, String forgotten) {}

    assertThatThrownBy(() -> BlockType.of(Forgetful.class))
        .hasMessageEndingWith("Forgetful.forgotten has no @Field");
  }

  @Test
  void everyComponentIsDeclaredAndDocumented() {
    assertThat(blockTypes().stream().flatMap(type -> type.accepted().stream()))
        .hasSizeGreaterThan(400)
        .allSatisfy(field -> {
          assertThat(field.field().doc()).as("%s", field).endsWith(".");
          assertThat(field.field().effect()).as("%s", field).hasSizeLessThan(2);
        });
  }

  @Test
  void namesAreNotSharedAndALabelComesFirst() {
    assertThat(blockTypes().stream().map(BlockType::name)).doesNotHaveDuplicates();
    for (BlockType type : blockTypes()) {
      assertThat(type.accepted().stream().map(Declaration::name)).doesNotHaveDuplicates();
      assertThat(type.accepted().stream().filter(Declaration::inHcl).map(Declaration::hcl))
          .doesNotHaveDuplicates();
      assertThat(type.accepted().stream().filter(Declaration::inJson).map(Declaration::json))
          .doesNotHaveDuplicates();
      assertThat(type.accepted().stream().skip(1)).noneMatch(field -> field.field().label());
    }
  }

  @Test
  void theJsonSchemaDescribesEveryFieldThatIsWritten() {
    Map<String, ObjectNode> schemas = JobJsonSchema.schemas("#/");

    assertDescribed(JobJson.toNomad(ArbitraryJobs.full()), schemas.get("Job"), schemas);
    assertThat(schemas.get("JobTask").at("/properties/KillTimeout/default").asLong())
        .isEqualTo(5_000_000_000L);
  }

  private static void assertDescribed(
      JsonNode value, JsonNode schema, Map<String, ObjectNode> schemas) {
    JsonNode resolved =
        schema.has("$ref") ? schemas.get(schema.get("$ref").asString().substring(2)) : schema;
    if (value.isNull() || resolved.isBoolean()) {
      return;
    }
    String type =
        value.isNumber() ? "integer" : value.getNodeType().name().toLowerCase(Locale.ROOT);
    assertThat(resolved.path("type").asString("")).as("%s", value).isEqualTo(type);
    if (value.isArray()) {
      value.forEach(item -> assertDescribed(item, resolved.path("items"), schemas));
    }
    value.forEachEntry((name, entry) ->
        assertDescribed(
            entry,
            resolved.has("properties")
                ? resolved.path("properties").path(name)
                : resolved.path("additionalProperties"),
            schemas));
  }
}
