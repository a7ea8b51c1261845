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
    @Field(byDefault = "/csi", doc = "Where the plugin's socket is.") String mountDir,
    @Field(byDefault = "/local/csi", doc = "Where volumes are staged.") String stagePublishBaseDir,
    @Field(
            byDefault = "30s",
            zeroIsUnset = true,
            doc = "How long the plugin has to become healthy.")
        Duration healthTimeout) {}
