package dev.steppe.core.consul;

import dev.steppe.core.service.ServiceInstance;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The versioned JSON in which the servers and the sync loops keep what they share. */
public final class StoredForm<T> {
  public static final StoredForm<DesiredServices> DESIRED = new StoredForm<>(DesiredServices.class);
  public static final StoredForm<Observation> OBSERVED = new StoredForm<>(Observation.class);
  public static final StoredForm<ServiceInstance> INSTANCE =
      new StoredForm<>(ServiceInstance.class);

  private static final int FORMAT = 1;
  private static final JsonMapper JSON = JsonMapper.builder().build();

  private record Envelope(int format, Object value) {}

  private final Class<T> type;

  private StoredForm(Class<T> type) {
    this.type = type;
  }

  public String write(T value) {
    return JSON.writeValueAsString(new Envelope(FORMAT, value));
  }

  public T read(String text) {
    JsonNode envelope = JSON.readTree(text);
    int format = envelope.path("format").asInt(0);
    if (format != FORMAT) {
      throw new IllegalStateException(
          "A stored %s has format %d, but this release reads format %d. Upgrade this process."
              .formatted(type.getSimpleName(), format, FORMAT));
    }
    return JSON.treeToValue(envelope.path("value"), type);
  }
}
