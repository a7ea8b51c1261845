package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Field.Secret.ALWAYS;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A volume that a group's tasks may mount. */
public record Volume(
    @Field(label = true, identity = true, required = true, doc = "Names the volume in its group.")
        String name,
    @Field(
            implied = "host",
            oneOf = {"host", "csi"},
            doc = "Where it comes from.")
        String type,
    @Field(required = true, doc = "Its name on the node, or its CSI ID.") String source,
    @Field(doc = "Forbids writing.") boolean readOnly,
    @Field(doc = "Keeps each instance with the host volume that it was first given.")
        boolean sticky,
    @Field(doc = "Adds the allocation's index to the source.") boolean perAlloc,
    @Field(
            oneOf = {
              "single-node-reader-only",
              "single-node-writer",
              "single-node-single-writer",
              "single-node-multi-writer",
              "multi-node-reader-only",
              "multi-node-single-writer",
              "multi-node-multi-writer"
            },
            doc = "Who may use it at one time.")
        String accessMode,
    @Field(
            oneOf = {"file-system", "block-device"},
            supportedValues = {"file-system"},
            doc = "How it is attached.")
        String attachmentMode,
    @Field(doc = "How a CSI volume is mounted.") @Nullable MountOptions mountOptions) {

  public boolean isCsi() {
    return type.equals("csi");
  }

  /** The name or ID of the volume that the allocation in this slot uses. */
  public String sourceFor(int slot) {
    return perAlloc ? source + "[" + slot + "]" : source;
  }

  public AccessMode mode() {
    return AccessMode.named(accessMode).orElse(AccessMode.SINGLE_NODE_WRITER);
  }

  public boolean writes() {
    return !readOnly && mode().allowsWriting();
  }

  /** How a CSI volume is mounted. */
  public record MountOptions(
      @Field(json = "FSType", doc = "The file system.") String fsType,
      @Field(ordered = true, secret = ALWAYS, doc = "Flags for `mount`.") List<String> mountFlags) {

    public MountOptions {
      mountFlags = List.copyOf(mountFlags);
    }
  }
}
