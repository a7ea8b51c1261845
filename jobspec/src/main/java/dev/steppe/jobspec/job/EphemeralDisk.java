package dev.steppe.jobspec.job;

/** An allocation's own disk space. */
public record EphemeralDisk(
    @Field(hcl = "size", json = "SizeMB", byDefault = "300", min = 10, doc = "Its size in MB.")
        int sizeMb,
    @Field(doc = "Hands the data to a replacement on the same node.") boolean sticky,
    @Field(doc = "Hands the data to a replacement on any node.") boolean migrate) {
  /** Whether a replacement takes the data over. A disk that migrates is sticky too. */
  public boolean isHandedOn() {
    return sticky || migrate;
  }
}
