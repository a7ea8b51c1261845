package dev.steppe.cli.importing;

import dev.steppe.jobspec.text.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Steppe's settings for a machine, from its Nomad agent's. */
final class ConfigTranslation {
  private static final String AGENT = "steppe.agent.";

  private final NomadConfig nomad;
  private final SortedMap<String, String> settings = new TreeMap<>();
  private final List<String> toDo = new ArrayList<>();

  ConfigTranslation(NomadConfig nomad) {
    this.nomad = nomad;
    boolean server = nomad.takeSwitch("server.enabled");
    boolean client = nomad.takeSwitch("client.enabled");
    // A file that turns neither on is a part of some configuration, and may be of either.
    if (server || !client) {
      server(server);
    }
    if (client || !server) {
      node(client);
      drivers();
    }
    tls();
    consul();
    vault("vault.", "steppe.vault.");
    for (String cluster : nomad.names("vault[", "].name")) {
      vault("vault[%s].".formatted(cluster), "steppe.vault.clusters[%s].".formatted(cluster));
    }
    set("logging.level.dev.steppe", "log_level", matching("(?i)trace|debug|info|warn|error|off"));
    if (nomad.takeSwitch("log_json")) {
      settings.put("logging.structured.format.console", "ecs");
    }
  }

  SortedMap<String, String> settings() {
    return settings;
  }

  /** What Steppe needs, and Nomad's files cannot say. */
  List<String> toDo() {
    return toDo;
  }

  private void server(boolean enabled) {
    Function<String, Optional<String>> one = matching("\\S+");
    set("server.address", "bind_addr", one);
    set("server.address", "addresses.http", one);
    set("server.port", "ports.http", ConfigTranslation::number);
    set("steppe.acl.enabled", "acl.enabled", it -> NomadConfig.bool(it).filter("true"::equals));
    set("steppe.identity.issuer", "server.oidc_issuer");
    set("steppe.identity.vault-audience", "vault.default_identity.aud", matching("[^,]+"));
    set("steppe.retention.evaluations", "server.eval_gc_threshold", ConfigTranslation::duration);
    set("steppe.retention.child-jobs", "server.job_gc_threshold", ConfigTranslation::duration);
    set("steppe.retention.nodes", "server.node_gc_threshold", ConfigTranslation::duration);
    if (enabled) {
      set("steppe.advertise", "advertise.http", ConfigTranslation::host);
      toDo.add("The server needs spring.datasource.url, and steppe.variables.key-file.");
      toDo.add("Beside a running Nomad, the server needs a server.port that Nomad does not have.");
    }
  }

  private void node(boolean enabled) {
    set(AGENT + "name", "name");
    set(AGENT + "datacenter", "datacenter");
    set(AGENT + "pool", "client.node_pool");
    set(AGENT + "node-class", "client.node_class");
    set(AGENT + "min-dynamic-port", "client.min_dynamic_port", ConfigTranslation::number);
    set(AGENT + "max-dynamic-port", "client.max_dynamic_port", ConfigTranslation::number);
    capacity("cpu-mhz", "client.cpu_total_compute", "client.reserved.cpu");
    capacity("memory-mb", "client.memory_total_mb", "client.reserved.memory");
    capacity("disk-mb", "client.disk_total_mb", "client.reserved.disk");
    set(AGENT + "cni.path", "client.cni_path", it -> Optional.of(it.replace(':', ',')));
    set(AGENT + "cni.config-dir", "client.cni_config_dir");
    String artifact = "client.artifact.";
    set(AGENT + "artifact.timeout", artifact + "http_read_timeout", ConfigTranslation::duration);
    set(AGENT + "artifact.max-size", artifact + "http_max_size", matching("[1-9]\\d*[KMGT]B"));
    set(
        AGENT + "artifact.max-files",
        artifact + "decompression_file_count_limit",
        ConfigTranslation::number);
    for (String key : nomad.names("client.meta.", "")) {
      settings.put(AGENT + "meta[" + key + "]", nomad.take("client.meta." + key).orElse(""));
    }
    for (String name : nomad.names("client.host_volume.", ".path")) {
      String volume = "client.host_volume." + name;
      String mode = nomad.takeSwitch(volume + ".read_only") ? ":ro" : "";
      set(AGENT + "host-volumes[" + name + "]", volume + ".path", it -> Optional.of(it + mode));
    }
    if (enabled) {
      toDo.add(
          "The agent needs steppe.agent.server, .join-token-file, .address, and a .data-dir of its own.");
      toDo.add(
          "Beside a running Nomad client, give the two dynamic ports and memory that do not overlap.");
      toDo.add(
          "Containers get the host's network, namespaces or devices only if steppe.agent.docker.allow says so.");
    }
  }

  /** Steppe has one figure: what the node offers. */
  private void capacity(String setting, String total, String reserved) {
    set(
        AGENT + setting,
        total,
        text ->
            number(text)
                .map(Long::parseLong)
                .map(all ->
                    all - Long.parseLong(nomad.take(reserved, matching("\\d{1,9}")).orElse("0")))
                .map(String::valueOf));
  }

  private void drivers() {
    set(AGENT + "raw-exec", "client.options.driver.raw_exec.enable", NomadConfig::bool);
    set(AGENT + "raw-exec", "plugin.raw_exec.config.enabled", NomadConfig::bool);
    String docker = "plugin.docker.config.";
    String ours = AGENT + "docker.";
    set(ours + "host", docker + "endpoint", matching("unix://.+"));
    set(ours + "allow-caps", docker + "allow_caps");
    set(ours + "pause-image", docker + "infra_image");
    set(ours + "remove-images", docker + "gc.image", NomadConfig::bool);
    set(ours + "remove-images-after", docker + "gc.image_delay", ConfigTranslation::duration);
    set(
        ours + "auth-config",
        docker + "auth.config",
        it -> matching(".+/config\\.json").apply(it).map(file -> file.replaceAll("/[^/]*$", "")));
    allow(
        ours,
        "privileged",
        docker + "allow_privileged",
        "client.options.docker.privileged.enabled");
    allow(ours, "volumes", docker + "volumes.enabled", "client.options.docker.volumes.enabled");
    String podman = "plugin.nomad-driver-podman.config.";
    set(AGENT + "podman.host", podman + "socket_path", matching("unix://.+"));
    allow(AGENT + "podman.", "volumes", podman + "volumes.enabled");
  }

  private void allow(String driver, String right, String... keys) {
    if (Stream.of(keys).map(nomad::takeSwitch).toList().contains(true)) {
      settings.merge(driver + "allow", right, (before, more) -> before + "," + more);
    }
  }

  private void tls() {
    if (nomad.takeSwitch("tls.http")) {
      set("steppe.tls.ca-file", "tls.ca_file");
      set("steppe.tls.cert-file", "tls.cert_file");
      set("steppe.tls.key-file", "tls.key_file");
      toDo.add(
          "The certificate must name the address at which this machine is reached. One from `nomad tls` does not: see `steppe tls`.");
    }
  }

  private void consul() {
    nomad.take("consul.name");
    String scheme = nomad.takeSwitch("consul.ssl") ? "https://" : "http://";
    // Unlike Steppe, Nomad looks for Consul without being told to.
    if (nomad.names("consul.address", "").isEmpty()) {
      toDo.add("If this machine has a Consul agent, set steppe.consul.address.");
    }
    set(
        "steppe.consul.address",
        "consul.address",
        it -> matching("https?://.+").apply(it.contains("://") ? it : scheme + it));
    clientTls("consul.", "steppe.consul.");
    set(AGENT + "connect.grpc-ca-file", "consul.grpc_ca_file");
  }

  private void vault(String theirs, String ours) {
    nomad.take(theirs + "name");
    if (nomad.takeSwitch(theirs + "enabled")) {
      set(ours + "address", theirs + "address");
      set(ours + "namespace", theirs + "namespace");
      set(ours + "auth-path", theirs + "jwt_auth_backend_path");
      set(ours + "role", theirs + "create_from_role");
      clientTls(theirs, ours);
    }
  }

  private void clientTls(String theirs, String ours) {
    set(ours + "ca-file", theirs + "ca_file");
    set(ours + "client-cert", theirs + "cert_file");
    set(ours + "client-key", theirs + "key_file");
  }

  private void set(String setting, String key) {
    set(setting, key, Optional::of);
  }

  private void set(String setting, String key, Function<String, Optional<String>> translation) {
    nomad.take(key, translation).ifPresent(value -> settings.put(setting, value));
  }

  private static Function<String, Optional<String>> matching(String pattern) {
    return value -> Optional.of(value).filter(it -> it.matches(pattern));
  }

  private static Optional<String> number(String value) {
    return matching("[1-9]\\d{0,8}").apply(value);
  }

  private static Optional<String> duration(String value) {
    return Durations.parse(value).filter(it -> it.toSeconds() > 0).map(it -> it.toSeconds() + "s");
  }

  private static Optional<String> host(String address) {
    return matching("[\\w.-]+").apply(address.replaceFirst(":\\d+$", ""));
  }
}
