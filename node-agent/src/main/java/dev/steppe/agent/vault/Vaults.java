package dev.steppe.agent.vault;

import dev.steppe.agent.concurrent.Threads;
import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.storage.Disk;
import dev.steppe.core.cluster.NodeFeatures;
import dev.steppe.jobspec.job.Vault;
import dev.steppe.jobspec.text.Names;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/** The node's Vault clusters, and its tasks' sessions with them. */
public final class Vaults implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Vaults.class);

  /** Signs the identity to log in with. */
  public interface Signer {
    String sign(String identity) throws IOException, InterruptedException;
  }

  private record Holder(UUID allocation, String task) {}

  private final Map<String, VaultCluster> clusters = new TreeMap<>();
  private final Map<Holder, VaultSession> sessions = new ConcurrentHashMap<>();
  private final Path folder;
  private final Clock clock;

  /** Takes over the tokens that an earlier agent left in the folder. */
  public Vaults(Map<String, VaultSettings> settings, Path folder, Clock clock) throws IOException {
    this.folder = folder;
    this.clock = clock;
    for (var cluster : settings.entrySet()) {
      clusters.put(cluster.getKey(), VaultCluster.open(cluster.getKey(), cluster.getValue()));
    }
    for (Path file : Disk.list(folder)) {
      if (file.toString().endsWith(".json")) {
        adopt(file);
      }
    }
  }

  /** They do not depend on whether Vault answers, so its outage makes no node unfit. */
  public Map<String, String> attributes() {
    return clusters.entrySet().stream()
        .collect(
            Collectors.toMap(
                each -> NodeFeatures.vault(each.getKey()),
                each -> String.valueOf(each.getValue().settings().address())));
  }

  /** For a run of a task that has a {@code vault} block. It makes no call yet. */
  public VaultSession.Access open(Launch launch, Vault block, Signer signer, boolean running)
      throws StartException, InterruptedException {
    VaultCluster cluster = clusters.get(block.cluster());
    if (cluster == null) {
      throw StartException.permanent(
          "This node has no address for the Vault cluster " + Names.quoted(block.cluster()));
    }
    try {
      Path file = Disk.folder(folder, Disk.PRIVATE).resolve(UUID.randomUUID() + ".json");
      var holder = new Holder(launch.allocation().id(), launch.task().name());
      return sessions
          .computeIfAbsent(
              holder,
              _ ->
                  session(cluster, file, TaskToken.none(holder.allocation(), holder.task(), block)))
          .open(block, signer, launch.secretRecords(), running);
    } catch (IOException | JacksonException e) {
      throw StartException.recoverable(
          "Cannot keep the task's Vault token and leases (%s)"
              .formatted(e.getClass().getSimpleName()));
    }
  }

  /**
   * Renews what is due, and revokes what belongs to allocations that have ended. It does not wait.
   */
  public void keep(Predicate<UUID> ended, Threads threads) {
    sessions.values().removeIf(VaultSession::isRevoked);
    sessions.forEach(
        (holder, session) -> threads.start(() -> session.keep(ended.test(holder.allocation()))));
  }

  /**
   * Why a task could not log in, or empty text. Vault looks at the expiry only once all else is in
   * order.
   */
  public String obstacleTo(Vault block, String expiredIdentity) throws InterruptedException {
    VaultCluster cluster = clusters.get(block.cluster());
    if (cluster == null) {
      return "The node has no address for the cluster " + Names.quoted(block.cluster());
    }
    try {
      VaultClient.Answer answer = cluster.logIn(block, expiredIdentity);
      return answer.errors().contains("token is expired") ? "" : cluster.whyRefused(answer);
    } catch (IOException e) {
      return String.valueOf(e.getMessage());
    }
  }

  @Override
  public void close() {
    clusters.values().forEach(cluster -> cluster.client().close());
  }

  private void adopt(Path file) {
    try {
      TaskToken.Saved saved = TaskToken.read(file);
      VaultCluster cluster = clusters.get(saved.cluster());
      if (cluster == null) {
        log.warn(
            "The token in {} is neither renewed nor revoked, as the node has no address for its Vault cluster",
            file);
      } else {
        sessions.put(new Holder(saved.allocation(), saved.task()), session(cluster, file, saved));
      }
    } catch (IOException | JacksonException e) {
      log.warn(
          "Cannot read {} ({}). Its task gets a new Vault token.",
          file,
          e.getClass().getSimpleName());
    }
  }

  private VaultSession session(VaultCluster cluster, Path file, TaskToken.Saved saved) {
    return new VaultSession(
        new TaskToken(cluster, file, saved, clock), cluster.settings().refresh(), clock);
  }
}
