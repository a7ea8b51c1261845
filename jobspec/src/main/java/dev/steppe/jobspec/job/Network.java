package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Effect.STORED;
import static dev.steppe.jobspec.job.Field.NONE;
import static dev.steppe.jobspec.job.Field.Secret.BY_NAME;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A network and the ports reserved on it. */
public record Network(
    @Field(
            implied = "host",
            supportedValues = {"host", "bridge", "none"},
            doc = "`host`, `bridge`, `none` or `cni/NAME`.")
        String mode,
    @Field(doc = "The host name inside a bridge network.") String hostname,
    @Field(
            json = "MBits",
            implied = "0",
            min = 0,
            effect = STORED,
            deprecated = "reserves nothing, as in Nomad; remove it",
            doc = "Bandwidth in Mbit/s.")
        int mbits,
    @Field(hcl = "port", json = NONE, doc = "Ports to reserve.") List<Port> ports,
    @Field(json = "DNS", doc = "The resolver's settings.") @Nullable Dns dns,
    @Field(json = "CNI", supported = false, doc = "Settings for CNI plugins.") @Nullable Cni cni) {

  public Network {
    ports = List.copyOf(ports);
  }

  /** A resolver's settings. */
  public record Dns(
      @Field(ordered = true, doc = "Name servers.") List<String> servers,
      @Field(ordered = true, doc = "Search domains.") List<String> searches,
      @Field(doc = "Resolver options.") List<String> options) {

    public Dns {
      servers = List.copyOf(servers);
      searches = List.copyOf(searches);
      options = List.copyOf(options);
    }
  }

  /** Settings for CNI plugins. */
  public record Cni(
      @Field(secret = BY_NAME, hclArgument = true, doc = "Passed as `CNI_ARGS`.")
          Map<String, String> args) {

    public Cni {
      args = Copy.ordered(args);
    }
  }

  /** Nomad's JSON keeps two lists of ports, and shares its shape with a node's networks. */
  record Extras(
      @Field(hcl = NONE, doc = "Static ports.") List<Port> reservedPorts,
      @Field(hcl = NONE, doc = "Ports that the scheduler picks.") List<Port> dynamicPorts,
      @Field(ignored = true, doc = "Set by the scheduler.") String device,
      @Field(json = "CIDR", ignored = true, doc = "Set by the scheduler.") String cidr,
      @Field(json = "IP", ignored = true, doc = "Set by the scheduler.") String ip) {}
}
