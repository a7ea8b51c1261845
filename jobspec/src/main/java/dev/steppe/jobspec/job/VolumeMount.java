package dev.steppe.jobspec.job;

/** Where one of the group's volumes appears in a task. */
public record VolumeMount(
    @Field(required = true, doc = "The volume's name in the group.") String volume,
    @Field(identity = true, doc = "The path inside the task.") String destination,
    @Field(doc = "Forbids writing.") boolean readOnly,
    @Field(
            byDefault = "private",
            oneOf = {"private", "host-to-task", "bidirectional"},
            supportedValues = {"private"},
            doc = "How mounts beneath it are shared.")
        String propagationMode,
    @Field(
            json = "SELinuxLabel",
            oneOf = {"z", "Z"},
            supported = false,
            doc = "The SELinux label.")
        String selinuxLabel) {}
