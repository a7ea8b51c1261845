package dev.steppe.jobspec.job;

/** Which part of Consul a group or task uses. */
public record Consul(
    @Field(
            byDefault = "default",
            supportedValues = {"default"},
            doc = "The Consul cluster.")
        String cluster,
    @Field(
            effect = Effect.STORED,
            doc =
                "Has no effect, as in Nomad's Community Edition; any but `default` earns a warning.")
        String namespace,
    @Field(
            supportedValues = {"default"},
            doc = "The Consul Enterprise partition.")
        String partition) {}
