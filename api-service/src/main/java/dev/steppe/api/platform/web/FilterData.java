package dev.steppe.api.platform.web;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.steppe.core.filter.FixedFields;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.wire.json.JobDocument;
import dev.steppe.wire.json.WireJson;
import dev.steppe.wire.json.WireNames;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;
import tools.jackson.databind.JsonNode;

/**
 * Turns what an answer shows into what a filter tests. JSON would not do, since it cannot tell a
 * misspelt field from a key that a map lacks.
 */
final class FilterData {
  private FilterData() {}

  /** Those fields of an item whose names are wanted. */
  static Map<String, ?> fields(Object item, Predicate<String> wanted) {
    return switch (item) {
      case JobDocument(var json) -> block(BlockType.of(Job.class), json, wanted);
      case Record view -> components(view, wanted);
      default -> Map.of();
    };
  }

  private static Map<String, ?> components(Record view, Predicate<String> wanted) {
    Map<String, @Nullable Object> fields = new HashMap<>();
    for (RecordComponent component : view.getClass().getRecordComponents()) {
      String name = WireNames.of(component);
      if (wanted.test(name)) {
        Method accessor = component.getAccessor();
        ReflectionUtils.makeAccessible(accessor);
        Object value = ReflectionUtils.invokeMethod(accessor, view);
        if (value != null || !accessor.isAnnotationPresent(JsonInclude.class)) {
          fields.put(name, value(value));
        }
      }
    }
    return fields;
  }

  private static @Nullable Object value(@Nullable Object value) {
    return switch (value) {
      case null -> null;
      case Record view -> new FixedFields(fields(view, _ -> true));
      case Collection<?> items -> items.stream().map(FilterData::value).toList();
      case Map<?, ?> map -> {
        Map<String, @Nullable Object> entries = new HashMap<>();
        map.forEach((key, entry) -> entries.put(String.valueOf(key), value(entry)));
        yield entries;
      }
      case String _, Number _, Boolean _ -> value;
      default -> plain(value);
    };
  }

  private static Map<String, ?> block(BlockType type, JsonNode json, Predicate<String> wanted) {
    Map<String, @Nullable Object> fields = new HashMap<>();
    json.forEachEntry((name, value) -> {
      if (wanted.test(name)) {
        fields.put(name, field(type.inJson(name), value));
      }
    });
    return fields;
  }

  private static @Nullable Object field(@Nullable Declaration field, JsonNode value) {
    if (field == null
        || !field.shape().isBlock()
        || !value.isContainer()
        || field.field().jsonMap()) {
      return plain(value);
    }
    return value.isArray()
        ? value.valueStream().map(item -> field(field, item)).toList()
        : new FixedFields(block(field.block(), value, _ -> true));
  }

  private static @Nullable Object plain(Object value) {
    return WireJson.client().convertValue(value, Object.class);
  }
}
