package dev.steppe.jobspec.job;

import java.time.Duration;

/** Declares a task to be a CSI plugin. */
public record CsiPlugin(
    @Field(json = "ID", required = true, doc = "The plugin's ID.") String id,
    @Field(
            required = true,
            oneOf = {"node", "controller", "monolith"},
            doc = "Which part of the plugin the task is.")
        String type,
    @Field(
            byDefault = "/csi",
            doc = "The folder, inside the task, in which the plugin makes `csi.sock`.")
        String mountDir,
    @Field(
            byDefault = "/local/csi",
            doc = "The folder, inside the task, in which the plugin mounts volumes.")
        String stagePublishBaseDir,
    @Field(
            byDefault = "30s",
            zeroIsUnset = true,
            doc = "How long the plugin has to become healthy.")
        Duration healthTimeout) {

  /** Whether the task creates and attaches volumes. */
  public boolean controls() {
    return !type.equals("node");
  }

  /** Whether the task mounts volumes on its node. */
  public boolean mounts() {
    return !type.equals("controller");
  }
}
