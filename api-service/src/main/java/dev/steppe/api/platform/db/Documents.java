package dev.steppe.api.platform.db;

import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.json.JsonMapper;

/** The stored form of a record: {@code {"format": 1, "value": ...}}, named by its components. */
public final class Documents {
  private static final int FORMAT = 1;

  private static final JsonMapper MAPPER =
      JsonMapper.builder()
          // A component that a later release adds reads as zero or null from an older document.
          .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .enable(MapperFeature.INFER_RECORD_GETTERS_FROM_COMPONENTS_ONLY)
          .build();

  private record Envelope(int format, Object value) {}

  private Documents() {}

  public static String write(Object value) {
    return MAPPER.writeValueAsString(new Envelope(FORMAT, value));
  }

  public static <T> T read(String document, Class<T> type) {
    return read(document, MAPPER.constructType(type));
  }

  public static <T> T read(String document, TypeReference<T> type) {
    return read(document, MAPPER.constructType(type));
  }

  @SuppressWarnings("TypeParameterUnusedInFormals") // Both callers tie T to the type.
  private static <T> T read(String document, JavaType type) {
    JsonNode envelope = MAPPER.readTree(document);
    int format = envelope.path("format").asInt(0);
    if (format != FORMAT) {
      throw new IllegalStateException(
          "The database holds a document in format %d, and this server reads format %d. Upgrade the server."
              .formatted(format, FORMAT));
    }
    return MAPPER.treeToValue(envelope.path("value"), type);
  }
}
