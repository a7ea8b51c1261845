package dev.steppe.jobspec.job;

import java.util.List;

/** A device that a task needs. */
public record Device(
    @Field(
            label = true,
            identity = true,
            required = true,
            doc = "The device's type, with its vendor and model if they matter.")
        String name,
    @Field(byDefault = "1", min = 0, doc = "How many.") int count,
    @Field(hcl = "constraint", doc = "What the device must offer.") List<Constraint> constraints,
    @Field(hcl = "affinity", doc = "Which devices are preferred.") List<Affinity> affinities) {

  public Device {
    constraints = List.copyOf(constraints);
    affinities = List.copyOf(affinities);
  }
}
