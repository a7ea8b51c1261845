package dev.steppe.api.platform.db;

import dev.steppe.api.platform.error.Refusal;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.exc.InvalidFormatException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;

/** The stored form of a record: {@code {"format": 1, "value": ...}}, named by its components. */
public final class Documents {
  private static final int FORMAT = 1;

  private static final JsonMapper MAPPER =
      JsonMapper.builder()
          // A component that a later release adds reads as zero or null from an older document.
          .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          // Read without it, a newer release's component would be lost at the next write.
          .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(MapperFeature.INFER_RECORD_GETTERS_FROM_COMPONENTS_ONLY)
          .build();

  private static final Map<Type, ObjectReader> READERS = new ConcurrentHashMap<>();

  private record Envelope<T>(int format, T value) {}

  private Documents() {}

  public static String write(Object value) {
    return MAPPER.writeValueAsString(new Envelope<>(FORMAT, value));
  }

  public static <T> T read(String document, Class<T> type) {
    return read(document, READERS.computeIfAbsent(type, Documents::readerOf));
  }

  public static <T> T read(String document, TypeReference<T> type) {
    return read(document, READERS.computeIfAbsent(type.getType(), Documents::readerOf));
  }

  private static ObjectReader readerOf(Type type) {
    return MAPPER.readerFor(
        MAPPER
            .getTypeFactory()
            .constructParametricType(Envelope.class, MAPPER.constructType(type)));
  }

  @SuppressWarnings("TypeParameterUnusedInFormals") // Both callers tie T to the type.
  private static <T> T read(String document, ObjectReader reader) {
    try {
      Envelope<T> envelope = reader.readValue(document);
      requireKnown(envelope.format());
      return envelope.value();
    } catch (DatabindException e) {
      requireKnown(MAPPER.readTree(document).path("format").asInt(0));
      throw switch (e) {
        case UnrecognizedPropertyException field ->
            newer("a document with the field \"%s\"".formatted(field.getPropertyName()));
        case InvalidFormatException value when value.getTargetType().isEnum() ->
            newer("a document with the value " + value.getValue());
        default -> e;
      };
    }
  }

  private static void requireKnown(int format) {
    if (format != FORMAT) {
      throw newer("a document in format " + format);
    }
  }

  /** Refuses to go on with what a newer release has stored. */
  public static Refusal newer(String what) {
    return new Refusal(
        Refusal.Kind.UNAVAILABLE,
        "The database holds %s, which this server cannot read. A newer release wrote it: upgrade this server."
            .formatted(what));
  }
}
