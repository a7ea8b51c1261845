package dev.steppe.wire.protocol;

import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Something that a task's template reads from the servers.
 *
 * @param name a variable's path, a prefix of paths, or the name of a service or an identity
 * @param choose for a service, {@code NUMBER|KEY} to get only some instances; or empty
 * @param index that of the last answer, to wait for a change; 0 answers at once
 */
public record TemplateLookup(
    UUID allocation, String task, Kind kind, String name, String choose, long index) {

  public TemplateLookup {
    Stream.of(allocation, task, kind, name, choose).forEach(Objects::requireNonNull);
  }

  public enum Kind {
    VARIABLE,
    VARIABLES,
    SERVICE,
    SERVICES,
    /** Answered at once, with a new {@link SignedIdentity}. */
    IDENTITY
  }

  /**
   * What was found.
   *
   * @param data as the public route serves it; JSON's null if there is no such variable
   */
  public record Answer(long index, JsonNode data) {
    @Override
    public String toString() {
      return "Answer[index " + index + "]";
    }
  }
}
