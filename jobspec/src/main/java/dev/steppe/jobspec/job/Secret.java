package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Field.Secret.BY_NAME;

import java.util.Map;

/** A secret fetched for a task. */
public record Secret(
    @Field(
            label = true,
            identity = true,
            required = true,
            doc = "Names the secret, as in `${secret.NAME.key}`.")
        String name,
    @Field(
            required = true,
            supportedValues = {"nomad", "vault"},
            doc = "Where it is kept: in a variable, or in Vault.")
        String provider,
    @Field(required = true, doc = "Its path there.") String path,
    @Field(secret = BY_NAME, doc = "Settings for a built-in provider.") Map<String, Object> config,
    @Field(
            secret = BY_NAME,
            supported = false,
            doc = "Environment variables for a provider plugin.")
        Map<String, String> env) {

  public Secret {
    config = Copy.ordered(config);
    env = Copy.ordered(env);
  }
}
