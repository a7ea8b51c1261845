package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Field.NONE;
import static dev.steppe.jobspec.job.Field.Secret.BY_NAME;

import java.util.Map;

/** The bounds within which something may be scaled. */
public record Scaling(
    @Field(
            label = true,
            identity = true,
            byDefault = "horizontal",
            doc = "`horizontal` for a group; set by the label for a task.")
        String type,
    @Field(implied = "true", doc = "Whether an autoscaler should act on the policy.")
        boolean enabled,
    @Field(implied = "0", min = 0, doc = "The lowest value; a group's count unless set.") int min,
    @Field(implied = "0", min = 0, doc = "The highest value.") int max,
    @Field(secret = BY_NAME, doc = "Kept as it is, for an autoscaler to read.")
        Map<String, Object> policy) {

  public Scaling {
    policy = Copy.ordered(policy);
  }

  /** What a server adds to a policy. */
  record Extras(
      @Field(hcl = NONE, json = "ID", ignored = true, doc = "Set by the server.") String id,
      @Field(hcl = NONE, ignored = true, doc = "Set by the server.") String namespace,
      @Field(hcl = NONE, ignored = true, doc = "Set by the server.") Map<String, String> target,
      @Field(hcl = NONE, ignored = true, doc = "Set by the server.") long createIndex,
      @Field(hcl = NONE, ignored = true, doc = "Set by the server.") long modifyIndex) {}
}
