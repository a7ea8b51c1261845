package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Field.Secret.BY_NAME;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes a service a Connect gateway. */
public record Gateway(
    @Field(doc = "The gateway proxy's settings.") @Nullable GatewayProxy proxy,
    @Field(doc = "Lets traffic into the mesh.") @Nullable Ingress ingress,
    @Field(doc = "Lets traffic out of the mesh.") @Nullable Terminating terminating,
    @Field(doc = "Joins the meshes of several datacenters.") @Nullable Mesh mesh) {

  /** The settings of a gateway's proxy. */
  public record GatewayProxy(
      @Field(byDefault = "5s", doc = "How long a connection to an upstream may take.")
          Duration connectTimeout,
      @Field(doc = "Also listens on the service's tagged addresses.")
          boolean envoyGatewayBindTaggedAddresses,
      @Field(jsonMap = true, doc = "Further addresses to listen on.")
          List<BindAddress> envoyGatewayBindAddresses,
      @Field(doc = "Does not listen on the default address.") boolean envoyGatewayNoDefaultBind,
      @Field(
              json = "EnvoyDNSDiscoveryType",
              oneOf = {"STRICT_DNS", "LOGICAL_DNS"},
              doc = "How Envoy resolves host names.")
          String envoyDnsDiscoveryType,
      @Field(secret = BY_NAME, doc = "Passed to the proxy as it is.") Map<String, Object> config) {

    public GatewayProxy {
      envoyGatewayBindAddresses = List.copyOf(envoyGatewayBindAddresses);
      config = Copy.ordered(config);
    }
  }

  /** An address on which a gateway listens. */
  public record BindAddress(
      @Field(label = true, identity = true, doc = "Names the address.") String name,
      @Field(doc = "The address.") String address,
      @Field(min = 0, max = 65535, doc = "The port.") int port) {}

  /** Lets traffic out of the mesh. */
  public record Terminating(
      @Field(hcl = "service", doc = "A service outside the mesh.") List<LinkedService> services) {

    public Terminating {
      services = List.copyOf(services);
    }
  }

  /** A service outside the mesh. */
  public record LinkedService(
      @Field(identity = true, required = true, doc = "The service's name.") String name,
      @Field(json = "CAFile", doc = "The authority that signed its certificate.") String caFile,
      @Field(doc = "The certificate to present to it.") String certFile,
      @Field(doc = "That certificate's key file.") String keyFile,
      @Field(json = "SNI", doc = "The host name to ask for.") String sni) {}

  /** Joins the meshes of several datacenters. It has no settings. */
  public record Mesh() {}
}
