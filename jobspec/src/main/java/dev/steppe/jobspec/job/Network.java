package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Effect.STORED;
import static dev.steppe.jobspec.job.Field.NONE;
import static dev.steppe.jobspec.job.Field.Secret.BY_NAME;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A network and the ports reserved on it. */
public record Network(
    @Field(
            implied = "host",
            supportedValues = {"host", "bridge", "none", "cni/*"},
            doc = "`host`, `bridge`, `none` or `cni/NAME`.")
        String mode,
    @Field(doc = "The host name of containers in a group's own network.") String hostname,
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
    @Field(json = "CNI", doc = "Settings for CNI plugins.") @Nullable Cni cni) {

  public Network {
    ports = List.copyOf(ports);
  }

  /** The network that a mode of {@code cni/NAME} names. */
  public Optional<String> cniName() {
    return mode.startsWith("cni/")
        ? Optional.of(mode.substring("cni/".length()))
        : Optional.empty();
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

    /** What the specification allows as a network's name. */
    public static final Pattern NAME = Pattern.compile("[a-zA-Z0-9][\\w.-]*");

    private static final Set<String> SET_BY_NODE =
        Set.of(
            "IgnoreUnknown",
            "NOMAD_REGION",
            "NOMAD_NAMESPACE",
            "NOMAD_JOB_ID",
            "NOMAD_GROUP_NAME",
            "NOMAD_ALLOC_ID");

    public Cni {
      args = Copy.ordered(args);
    }

    /** The arguments by which the reference plugins give an address that only one can have. */
    public List<String> fixedAddresses() {
      return Stream.of("IP", "MAC").filter(args::containsKey).toList();
    }

    /** Why an argument cannot be passed. It never quotes the value, which may be a secret. */
    public static Optional<String> flaw(String name, String value) {
      if (SET_BY_NODE.contains(name)) {
        return Optional.of("has %s, which the node sets itself".formatted(name));
      }
      return name.isEmpty() || (name + value).chars().anyMatch(c -> c == ';' || c == '=' || c == 0)
          ? Optional.of(
              "has \"%s\", but no name or value may contain \";\", \"=\" or NUL, and no name be empty"
                  .formatted(name))
          : Optional.empty();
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
