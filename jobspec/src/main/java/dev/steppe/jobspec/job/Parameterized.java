package dev.steppe.jobspec.job;

import java.util.List;

/** Makes a job a template for {@code job dispatch}. */
public record Parameterized(
    @Field(implied = "optional", doc = "Whether a dispatch carries a payload.") Payload payload,
    @Field(doc = "Meta keys that a dispatch must set.") List<String> metaRequired,
    @Field(doc = "Meta keys that a dispatch may set.") List<String> metaOptional) {

  public Parameterized {
    metaRequired = List.copyOf(metaRequired);
    metaOptional = List.copyOf(metaOptional);
  }

  /** Whether a dispatch carries a payload. */
  public enum Payload {
    OPTIONAL,
    REQUIRED,
    FORBIDDEN
  }
}
