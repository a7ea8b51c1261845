package dev.steppe.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.api.platform.db.Documents;
import dev.steppe.jobspec.read.JobFormat;
import dev.steppe.testing.JsonLosses;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.type.filter.AssignableTypeFilter;
import org.springframework.util.ClassUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Every document in a released database reads, and writes back with all that it held. A document
 * finds its record by the components' names, since only those are stored and a class may be
 * renamed.
 */
class ReleasedDocumentsTest {
  private static final Path DUMP = Path.of("src/test/resources/upgrade/stored/database.sql");
  private static final Pattern SQL_TEXT = Pattern.compile("'((?:[^']++|'')*+)'");
  private static final String START = "{\"format\":";
  private static final JsonMapper JSON = JsonMapper.shared();

  @Test
  void everyJobKeepsItsFields() throws IOException {
    assertThat(documents().filter(document -> document.has("job")))
        .hasSizeGreaterThan(10)
        .allSatisfy(stored ->
            assertThat(JSON.readTree(JobFormat.write(JobFormat.read(stored.toString()))))
                .isEqualTo(stored));
  }

  @Test
  void everyRecordKeepsItsComponents() throws IOException {
    List<Class<?>> records = records();

    assertThat(
            documents()
                .filter(document -> document.has("value"))
                .map(document -> document.path("value"))
                .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value)))
        .hasSizeGreaterThan(150)
        .allSatisfy(stored -> {
          Class<?> type = recordOf(stored, records);
          Object read = Documents.read(Documents.write(stored), type);
          JsonNode written = JSON.readTree(Documents.write(read)).path("value");
          assertThat(JsonLosses.between(stored, written)).as(type.getName()).isEmpty();
        });
  }

  /** The smallest that has a component for each field, since a release may add components. */
  private static Class<?> recordOf(JsonNode stored, List<Class<?>> records) {
    return records.stream()
        .filter(type -> components(type).containsAll(stored.propertyNames()))
        .min(Comparator.comparingInt(type -> components(type).size()))
        .orElseThrow(() -> new AssertionError("No record has " + stored.propertyNames()));
  }

  private static List<String> components(Class<?> type) {
    return Arrays.stream(type.getRecordComponents()).map(RecordComponent::getName).toList();
  }

  /** Not those of the wire, which often have the same components as the stored ones. */
  private static List<Class<?>> records() {
    var scanner = new ClassPathScanningCandidateComponentProvider(false);
    scanner.addIncludeFilter(new AssignableTypeFilter(Record.class));
    return Stream.of("core", "api", "sync")
        .flatMap(module -> scanner.findCandidateComponents("dev.steppe." + module).stream())
        .<Class<?>>map(found -> ClassUtils.resolveClassName(found.getBeanClassName(), null))
        .toList();
  }

  private static Stream<JsonNode> documents() throws IOException {
    return Files.readAllLines(DUMP).stream()
        .filter(line -> line.startsWith("INSERT"))
        .flatMap(line -> SQL_TEXT.matcher(line).results())
        .flatMap(text -> documentsIn(text.group(1).replace("''", "'")));
  }

  /** An event holds its subject as a document of its own. */
  private static Stream<JsonNode> documentsIn(String text) {
    if (!text.startsWith(START)) {
      return Stream.empty();
    }
    JsonNode document = JSON.readTree(text);
    return Stream.concat(
        Stream.of(document),
        document.findValuesAsString("document").stream()
            .flatMap(ReleasedDocumentsTest::documentsIn));
  }
}
