package dev.steppe.sync.node;

import dev.steppe.consul.ConsulClient;
import dev.steppe.core.consul.DesiredServices;
import dev.steppe.core.service.ServiceIds;
import dev.steppe.sync.AgentLoop;
import dev.steppe.sync.PollingLoop;
import dev.steppe.sync.SyncStore.Row;
import dev.steppe.wire.protocol.Registrations;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps an {@link AgentLoop} running for a node's own registrations, and feeds it their changes.
 */
public final class NodeSync implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(NodeSync.class);
  private static final Duration RETRY = Duration.ofSeconds(1);

  private record Running(NodeStore store, AgentLoop loop) {}

  private final ConsulClient consul;
  private final RowFiles files;
  private final SyncLink link;
  private final BiFunction<UUID, DesiredServices, DesiredServices> asKnownHere;
  private final PollingLoop polls = new PollingLoop("consul-sync", this::poll);
  private final Map<UUID, List<Row>> saved;
  private volatile @Nullable Running running;
  private long index;
  private boolean failing;

  /**
   * Starts at once.
   *
   * @param folder where the rows outlast the agent
   * @param asKnownHere corrects what the servers want of an allocation by what the node knows of it
   */
  public static NodeSync start(
      ConsulClient consul,
      Path folder,
      SyncLink link,
      BiFunction<UUID, DesiredServices, DesiredServices> asKnownHere) {
    var sync = new NodeSync(consul, new RowFiles(folder), link, asKnownHere);
    sync.polls.start();
    return sync;
  }

  private NodeSync(
      ConsulClient consul,
      RowFiles files,
      SyncLink link,
      BiFunction<UUID, DesiredServices, DesiredServices> asKnownHere) {
    this.consul = consul;
    this.files = files;
    this.link = link;
    this.asKnownHere = asKnownHere;
    saved = files.read();
  }

  private Duration poll() {
    if (link.isFenced()) {
      polls.stop();
      stopLoop();
      return Duration.ZERO;
    }
    Running now = running;
    // After a failure everything is asked for, since the database may have been restored.
    Map<UUID, Long> held = index == 0 || now == null ? Map.of() : now.store().revisions();
    try {
      Registrations answer = link.awaitRegistrations(new Registrations.Request(index, held));
      serve(answer.cluster(), answer);
      index = answer.index();
      failing = false;
      return Duration.ZERO;
    } catch (IOException | RuntimeException e) {
      if (!failing && polls.isRunning()) {
        log.info("Consul is kept as last asked, until a server answers: {}", e.getMessage());
      }
      failing = true;
      index = 0;
      // Only now: the servers may have asked for something else while no agent ran.
      if (now == null) {
        saved.keySet().stream().findFirst().ifPresent(cluster -> serve(cluster, null));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return RETRY;
  }

  private synchronized void serve(UUID cluster, @Nullable Registrations answer) {
    if (!polls.isRunning()) {
      return;
    }
    Running now = running;
    if (now != null && now.store().cluster().equals(cluster)) {
      Optional.ofNullable(answer).ifPresent(now.store()::apply);
      now.loop().wake();
      return;
    }
    stopLoop();
    var store =
        new NodeStore(cluster, saved.getOrDefault(cluster, List.of()), files, link, asKnownHere);
    forgetOtherThan(cluster);
    Optional.ofNullable(answer).ifPresent(store::apply);
    var loop = new AgentLoop(consul.url(), consul, store, new ServiceIds(cluster));
    running = new Running(store, loop);
    loop.start();
  }

  /** A node that runs nothing may join another cluster. */
  private void forgetOtherThan(UUID cluster) {
    saved.clear();
    files
        .read()
        .forEach((from, rows) -> {
          if (!from.equals(cluster)) {
            rows.forEach(row -> files.delete(row.allocation()));
          }
        });
  }

  private synchronized void stopLoop() {
    Running now = running;
    if (now != null) {
      now.loop().stop();
      now.loop().join();
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      polls.interrupt();
    }
    stopLoop();
  }
}
