package dev.steppe.cli.role;

import dev.steppe.dev.process.SetupException;
import dev.steppe.jobspec.text.Names;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;

/** The settings that some role reads. Roles may share a file, so each accepts the others' too. */
final class KnownSettings {
  private static final String OURS = "steppe.";
  private static final Set<String> SPRINGS =
      Set.of("spring", "server", "management", "logging", "springdoc");

  /** Each line is a prefix and the names under it. A name may have entries below it. */
  private static final List<String> NAMES =
      """
      steppe advertise http.allowed-hosts nodes.heartbeat-ttl variables.key-file
      steppe.database password-file startup-wait
      steppe.http behind max-working max-planning max-waiting queue-timeout
      steppe.acl enabled bootstrap-token-file join-token join-token-file join-token-pools
      steppe.consul address token token-file ca-file client-cert client-key
      steppe.consul template-token template-token-file allowed-addresses
      steppe.retention allocations evaluations child-jobs nodes history audit events expired-tokens proposals
      steppe.identity issuer vault-audience
      steppe.vault address ca-file client-cert client-key namespace auth-path role refresh clusters
      steppe.webhooks allowed-hosts dashboard-url
      steppe.monitor bind port publish-allocation-metrics
      steppe.tls ca-file cert-file key-file
      steppe.agent server data-dir join-token join-token-file listener.bind listener.port
      steppe.agent name datacenter pool node-class meta address host-networks host-volumes
      steppe.agent cpu-mhz memory-mb disk-mb min-dynamic-port max-dynamic-port
      steppe.agent consul-sync keep-finished devices nvidia-smi
      steppe.agent raw-exec inherit-env cgroup stop-tasks-on-close remove-after restart-patience
      steppe.agent.artifact max-size max-files timeout ssh.known-hosts ssh.key-file
      steppe.agent.artifact.s3 endpoint access-key-id secret-access-key session-token
      steppe.agent java-home cni.config-dir cni.path cni.timeout
      steppe.agent.connect proxy consul-program envoy-token-file grpc-ca-file
      steppe.agent.docker enabled host allow allow-caps auth-config pause-image
      steppe.agent.docker remove-images remove-images-after
      steppe.agent.podman enabled host allow allow-caps auth-config pause-image
      steppe.agent.podman remove-images remove-images-after
      """
          .lines()
          .map(line -> List.of(line.split(" ")))
          .flatMap(words -> words.stream().skip(1).map(name -> words.getFirst() + "." + name))
          .toList();

  private KnownSettings() {}

  /** Refuses a file with a key that nothing would read, since its author meant something by it. */
  static void check(Path file, Collection<String> keys) {
    String unknown =
        keys.stream()
            .filter(key -> !isKnown(key))
            .sorted()
            .map(key ->
                "%s: there is no setting %s.%s"
                    .formatted(
                        file,
                        Names.quoted(key),
                        Names.didYouMean(key.startsWith(OURS) ? key : OURS + key, NAMES)))
            .collect(Collectors.joining("\n"));
    if (!unknown.isEmpty()) {
      throw new SetupException(unknown);
    }
  }

  private static boolean isKnown(String key) {
    var given = ConfigurationPropertyName.adapt(key, '.');
    return Stream.concat(SPRINGS.stream(), NAMES.stream())
        .map(ConfigurationPropertyName::of)
        .anyMatch(
            known -> known.isAncestorOf(given) || (known.equals(given) && key.startsWith(OURS)));
  }
}
