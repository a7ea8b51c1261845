package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Field.NONE;

import org.jspecify.annotations.Nullable;

/** A preference for, or against, some nodes. */
public record Affinity(
    @Field(
            json = "LTarget",
            identity = true,
            doc = "What to examine, such as `${node.datacenter}`.")
        String attribute,
    @Field(json = "Operand", identity = true, byDefault = "=", doc = "How to compare it.")
        String operator,
    @Field(json = "RTarget", doc = "What to compare it with.") String value,
    @Field(
            byDefault = "50",
            min = -100,
            max = 100,
            doc = "How much it matters; a negative weight avoids such nodes.")
        int weight) {

  /** Operators written as attributes. */
  record Extras(
      @Field(json = NONE, doc = "Short for that operator and its value.") @Nullable String regexp,
      @Field(json = NONE, doc = "Short for that operator and its value.") @Nullable String version,
      @Field(json = NONE, doc = "Short for that operator and its value.") @Nullable String semver,
      @Field(json = NONE, doc = "Short for that operator and its value.")
          @Nullable String setContains,
      @Field(json = NONE, doc = "Short for that operator and its value.")
          @Nullable String setContainsAll,
      @Field(json = NONE, doc = "Short for that operator and its value.")
          @Nullable String setContainsAny) {}
}
