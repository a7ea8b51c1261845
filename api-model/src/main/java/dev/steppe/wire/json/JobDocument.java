package dev.steppe.wire.json;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import tools.jackson.databind.JsonNode;

/** A job in Nomad's JSON. Its fields are declared once, in the core's job model, and not here. */
public record JobDocument(@JsonValue JsonNode json) {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public JobDocument {}
}
