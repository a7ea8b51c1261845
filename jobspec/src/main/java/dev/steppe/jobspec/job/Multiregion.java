package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Field.Secret.BY_NAME;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs a job in several regions. */
public record Multiregion(
    @Field(doc = "How a rollout moves through them.") @Nullable Strategy strategy,
    @Field(hcl = "region", ordered = true, doc = "A region to run in.") List<Region> regions) {

  public Multiregion {
    regions = List.copyOf(regions);
  }

  /** How a rollout moves through the regions. */
  public record Strategy(
      @Field(min = 0, doc = "How many regions change at a time.") int maxParallel,
      @Field(
              oneOf = {"fail_all", "fail_local"},
              doc = "Which regions fail when one does.")
          String onFailure) {}

  /** One of a job's regions. */
  public record Region(
      @Field(label = true, identity = true, required = true, doc = "The region's name.")
          String name,
      @Field(byDefault = "1", min = 0, doc = "The count of groups whose own count is 0.") int count,
      @Field(doc = "Datacenters to use there.") List<String> datacenters,
      @Field(doc = "The node pool to use there.") String nodePool,
      @Field(secret = BY_NAME, doc = "Meta values to add there.") Map<String, String> meta) {

    public Region {
      datacenters = List.copyOf(datacenters);
      meta = Copy.ordered(meta);
    }
  }
}
