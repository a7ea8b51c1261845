package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Field.Secret.BY_NAME;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A service that a task reaches through its proxy. */
public record Upstream(
    @Field(identity = true, required = true, doc = "The service to reach.") String destinationName,
    @Field(supported = false, doc = "Its Consul namespace.") String destinationNamespace,
    @Field(supported = false, doc = "Its cluster peer.") String destinationPeer,
    @Field(supported = false, doc = "Its Consul partition.") String destinationPartition,
    @Field(supported = false, doc = "`service` or `prepared_query`.") String destinationType,
    @Field(doc = "Its Consul datacenter.") String datacenter,
    @Field(min = 0, max = 65535, doc = "The local port that leads to it.") int localBindPort,
    @Field(doc = "The local address that leads to it.") String localBindAddress,
    @Field(supported = false, doc = "A local socket that leads to it, instead of a port.")
        String localBindSocketPath,
    @Field(supported = false, doc = "That socket's permissions.") String localBindSocketMode,
    @Field(doc = "How mesh gateways are used on the way.") @Nullable MeshGateway meshGateway,
    @Field(secret = BY_NAME, doc = "Passed to the proxy as it is.") Map<String, Object> config) {

  public Upstream {
    config = Copy.ordered(config);
  }

  /** How mesh gateways are used on the way to an upstream. */
  public record MeshGateway(
      @Field(
              oneOf = {"local", "remote", "none"},
              doc = "Which gateway to go through.")
          String mode) {}
}
