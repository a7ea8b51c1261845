package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Field.NONE;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A condition that a node must meet. */
public record Constraint(
    @Field(
            json = "LTarget",
            identity = true,
            doc = "What to examine, such as `${attr.kernel.name}`.")
        String attribute,
    @Field(json = "Operand", identity = true, byDefault = "=", doc = "How to compare it.")
        String operator,
    @Field(json = "RTarget", doc = "What to compare it with.") String value) {

  public static final String DISTINCT_HOSTS = "distinct_hosts";
  public static final String DISTINCT_PROPERTY = "distinct_property";

  /** The operators that compare an attribute with a value. */
  public static final List<String> COMPARISONS =
      List.of(
          "=",
          "!=",
          "<",
          "<=",
          ">",
          ">=",
          "regexp",
          "version",
          "semver",
          "set_contains",
          "set_contains_all",
          "set_contains_any");

  /** Operators written as attributes. */
  record Extras(
      @Field(json = NONE, doc = "Short for that operator.") @Nullable Boolean distinctHosts,
      @Field(json = NONE, doc = "Short for that operator and its attribute.")
          @Nullable String distinctProperty,
      @Field(json = NONE, doc = "Short for that operator and its value.") @Nullable String regexp,
      @Field(json = NONE, doc = "Short for that operator and its value.") @Nullable String version,
      @Field(json = NONE, doc = "Short for that operator and its value.") @Nullable String semver,
      @Field(json = NONE, doc = "Short for that operator and its value.")
          @Nullable String setContains,
      @Field(json = NONE, doc = "Short for that operator and its value.")
          @Nullable String setContainsAll,
      @Field(json = NONE, doc = "Short for that operator and its value.")
          @Nullable String setContainsAny,
      @Field(json = NONE, doc = "Short for that operator.") @Nullable Boolean isSet,
      @Field(json = NONE, doc = "Short for that operator.") @Nullable Boolean isNotSet) {}
}
