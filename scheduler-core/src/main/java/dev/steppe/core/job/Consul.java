package dev.steppe.core.job;

/** Which part of Consul a group or task uses. */
public record Consul(
    @Field(
            byDefault = "default",
            supportedValues = {"default"},
            doc = "The Consul cluster.")
        String cluster,
    @Field(
            supportedValues = {"default"},
            doc = "The Consul Enterprise namespace.")
        String namespace,
    @Field(
            supportedValues = {"default"},
            doc = "The Consul Enterprise partition.")
        String partition) {}
