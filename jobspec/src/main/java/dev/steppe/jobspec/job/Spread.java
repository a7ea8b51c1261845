package dev.steppe.jobspec.job;

import java.util.List;

/** Spreads allocations over the values of a node attribute. */
public record Spread(
    @Field(
            identity = true,
            required = true,
            doc = "What to spread over, such as `${node.datacenter}`.")
        String attribute,
    @Field(byDefault = "50", min = 1, max = 100, doc = "How much it matters.") int weight,
    @Field(
            hcl = "target",
            json = "SpreadTarget",
            doc = "The share for each value; even unless set.")
        List<Target> targets) {

  public Spread {
    targets = List.copyOf(targets);
  }

  /** The share of allocations wanted for one value. */
  public record Target(
      @Field(label = true, identity = true, doc = "A value of the attribute.") String value,
      @Field(min = 0, max = 100, doc = "Its share.") int percent) {}
}
