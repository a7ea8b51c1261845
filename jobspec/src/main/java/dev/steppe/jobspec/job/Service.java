package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Effect.HEALTH_GATED;
import static dev.steppe.jobspec.job.Effect.REPLACE;
import static dev.steppe.jobspec.job.Field.NONE;
import static dev.steppe.jobspec.job.Field.Secret.BY_NAME;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An entry in Consul's catalog, or in Steppe's own. */
public record Service(
    @Field(
            identity = true,
            effect = HEALTH_GATED,
            doc = "The service's name; `JOB-GROUP` or `JOB-GROUP-TASK` unless set.")
        String name,
    @Field(byDefault = "consul", effect = HEALTH_GATED, doc = "Where it is registered.")
        Provider provider,
    @Field(
            json = "PortLabel",
            effect = HEALTH_GATED,
            doc = "The label or number of the port to advertise.")
        String port,
    @Field(effect = HEALTH_GATED, doc = "An address to advertise instead of the node's.")
        String address,
    @Field(
            byDefault = "auto",
            oneOf = {"auto", "host", "driver", "alloc", "alloc_ipv6"},
            effect = HEALTH_GATED,
            doc = "Whose address to advertise.")
        String addressMode,
    @Field(doc = "Tags.") List<String> tags,
    @Field(doc = "Tags that a canary has instead, until it is promoted.") List<String> canaryTags,
    @Field(doc = "Lets others edit the tags in Consul, and keeps their edits.")
        boolean enableTagOverride,
    @Field(secret = BY_NAME, doc = "Metadata.") Map<String, String> meta,
    @Field(secret = BY_NAME, doc = "Metadata that a canary has instead, until it is promoted.")
        Map<String, String> canaryMeta,
    @Field(doc = "Further addresses, by name.") Map<String, String> taggedAddresses,
    @Field(doc = "The instance's weight in DNS answers.") @Nullable Weights weights,
    @Field(byDefault = "require_healthy", doc = "The default for each check's `on_update`.")
        OnUpdate onUpdate,
    @Field(
            json = "TaskName",
            effect = HEALTH_GATED,
            doc = "The task that a group service belongs to, and that runs its script checks.")
        String task,
    @Field(
            supported = false,
            oneOf = {
              "api-gateway",
              "connect-proxy",
              "ingress-gateway",
              "mesh-gateway",
              "terminating-gateway"
            },
            doc = "Consul's kind for the service.")
        String kind,
    @Field(
            byDefault = "default",
            supportedValues = {"default"},
            effect = REPLACE,
            doc = "The Consul cluster.")
        String cluster,
    @Field(hcl = "check", effect = HEALTH_GATED, doc = "Health checks.") List<Check> checks,
    @Field(compared = false, doc = "Defaults for each check's `check_restart`.")
        @Nullable CheckRestart checkRestart,
    @Field(effect = REPLACE, doc = "Joins the service to Consul's mesh.") @Nullable Connect connect,
    @Field(
            effect = REPLACE,
            doc = "An identity that names the service, and that its task is given.")
        @Nullable Identity identity) {

  public Service {
    tags = List.copyOf(tags);
    canaryTags = List.copyOf(canaryTags);
    meta = Copy.ordered(meta);
    canaryMeta = Copy.ordered(canaryMeta);
    taggedAddresses = Copy.ordered(taggedAddresses);
    checks = List.copyOf(checks);
  }

  /** Where a service is registered. */
  public enum Provider {
    CONSUL,
    NOMAD
  }

  /** An instance's weight in DNS answers. */
  public record Weights(
      @Field(min = 0, byDefault = "1", zeroIsUnset = true, doc = "While its checks pass.")
          int passing,
      @Field(min = 0, byDefault = "1", zeroIsUnset = true, doc = "While a check warns.")
          int warning) {}

  /** What a server adds to a service. */
  record Extras(
      @Field(hcl = NONE, ignored = true, doc = "Set by the server.") String namespace,
      @Field(json = "Id", ignored = true, doc = "No longer used by Nomad.") String id) {}
}
