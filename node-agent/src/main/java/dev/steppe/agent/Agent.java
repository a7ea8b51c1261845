package dev.steppe.agent;

import dev.steppe.agent.allocation.AllocationControl;
import dev.steppe.agent.allocation.NodeAllocations;
import dev.steppe.agent.allocation.NodeContext;
import dev.steppe.agent.artifact.Artifacts;
import dev.steppe.agent.cni.CniNetworks;
import dev.steppe.agent.concurrent.Threads;
import dev.steppe.agent.connect.ConnectTasks;
import dev.steppe.agent.driver.Driver;
import dev.steppe.agent.driver.docker.ContainerDrivers;
import dev.steppe.agent.driver.docker.GroupPorts;
import dev.steppe.agent.driver.process.ProcessDrivers;
import dev.steppe.agent.hook.AllocationHook;
import dev.steppe.agent.hook.PrestartHook;
import dev.steppe.agent.hook.TaskDevices;
import dev.steppe.agent.host.ConsulSettings;
import dev.steppe.agent.host.Fingerprint;
import dev.steppe.agent.host.LocalConsulAgent;
import dev.steppe.agent.host.NodeProfileSettings;
import dev.steppe.agent.link.Outbox;
import dev.steppe.agent.link.ServerLink;
import dev.steppe.agent.link.ServerList;
import dev.steppe.agent.link.TaskApi;
import dev.steppe.agent.listener.Endpoint;
import dev.steppe.agent.listener.Listener;
import dev.steppe.agent.listener.NodeRoutes;
import dev.steppe.agent.storage.DataFolder;
import dev.steppe.agent.storage.Disk;
import dev.steppe.agent.storage.DiskSpace;
import dev.steppe.agent.storage.HistoryFile;
import dev.steppe.agent.storage.NodeIdentity;
import dev.steppe.agent.storage.SavedClock;
import dev.steppe.agent.template.Templates;
import dev.steppe.agent.vault.VaultSettings;
import dev.steppe.agent.vault.Vaults;
import dev.steppe.agent.volume.NodeVolumes;
import dev.steppe.client.NodeClient;
import dev.steppe.client.SeenHistory;
import dev.steppe.consul.ConsulClient;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Report;
import dev.steppe.sync.monitor.Monitor;
import dev.steppe.sync.node.NodeSync;
import dev.steppe.wire.protocol.NodeRegistration;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A running node agent: its parts, wired together and closed in the reverse order. */
public final class Agent implements AutoCloseable {
  private static final Duration HOUSEKEEPING = Duration.ofSeconds(1);
  private static final Duration DISK_CHECK = Duration.ofSeconds(2);
  private static final Duration FINGERPRINTING = Duration.ofSeconds(15);
  private static final Duration SYNC_RETRY = Duration.ofSeconds(2);
  private static final Duration LONGEST_STOP = Duration.ofSeconds(30);
  private static final Duration LAST_REPORTS = Duration.ofSeconds(3);

  private final Closer closer;
  private final NodeIdentity identity;
  private final Fingerprint fingerprint;
  private final ServerLink link;

  private Agent(
      Closer closer,
      AgentSettings settings,
      NodeProfileSettings node,
      ConsulSettings consulSettings,
      Map<String, VaultSettings> vaultSettings,
      Endpoint endpoint,
      Monitor.Settings monitor)
      throws IOException, InterruptedException {
    this.closer = closer;
    DataFolder data = closer.own(DataFolder.open(settings.dataDir()));
    identity = data.identity();
    LocalConsulAgent consul =
        closer.own(new LocalConsulAgent(consulSettings, settings.consulSync()));
    var servers = new ServerList(settings.server(), consul, endpoint.tls());
    var history = new HistoryFile(data);
    NodeClient client =
        closer.own(
            new NodeClient(
                servers,
                endpoint.tls().context(),
                identity.id(),
                identity.secret(),
                new SeenHistory(history.read(), history::write)));
    var savedClock = new SavedClock(data, client.clock());
    Clock clock = client.clock().withZone(ZoneOffset.UTC);
    Threads threads = closer.own(new Threads());

    var connect = new ConnectTasks(settings.connect(), consul, this::self);
    var engines =
        closer.own(
            ContainerDrivers.create(
                settings.docker(), settings.podman(), data, this::self, connect));
    List<Driver> drivers =
        new ArrayList<>(
            ProcessDrivers.create(
                data,
                settings.rawExec(),
                settings.inheritEnv(),
                settings.cgroup(),
                settings.javaHome()));
    drivers.addAll(engines.drivers());
    var networks =
        new CniNetworks(
            settings.cni(),
            data.state(),
            engines.networks(),
            this::self,
            new GroupPorts(this::self, connect)::of);
    Vaults vaults = closer.own(new Vaults(vaultSettings, data.state().resolve("vault"), clock));
    var disk = new DiskSpace(data);
    fingerprint =
        new Fingerprint(
            node, data, disk, drivers, vaults.attributes(), networks::attributes, consul);
    if (!fingerprint.remembersConsul()) {
      fingerprint.refresh(Set.of());
    }

    var outbox = new Outbox();
    var linked = new CompletableFuture<ServerLink>();
    var templates = new Templates(consul, vaults, linked, threads, clock);
    var holder = new CompletableFuture<NodeAllocations>();
    var volumes =
        new NodeVolumes(
            data, threads, claim -> linked.join().attach(claim), id -> holder.join().isLive(id));
    List<AllocationHook> allocationHooks = List.of(volumes, networks);
    List<PrestartHook> prestartHooks =
        List.of(
            new TaskDevices(this::self),
            volumes.mounting(),
            volumes.hosting(),
            new TaskApi(client),
            templates::credentials,
            new Artifacts(settings.artifact()),
            templates::templates,
            connect);
    var context =
        new NodeContext(
            this::self,
            drivers,
            allocationHooks,
            prestartHooks,
            client::diskBefore,
            consul,
            outbox::put,
            clock);
    var allocations = new NodeAllocations(data, context, threads);
    holder.complete(allocations);
    closer.onClose(allocations::close);
    allocations.resume();

    Listener listener =
        closer.own(
            Listener.start(
                endpoint,
                new NodeRoutes(nodeId(), allocations, fingerprint, linked),
                allocations,
                volumes,
                templates,
                threads));
    Supplier<NodeRegistration> registration =
        () ->
            new NodeRegistration(
                fingerprint.profile(),
                listener.url(),
                listener.token(),
                listener.certificate(),
                allocations.cluster().orElse(null),
                settings.presentedJoinToken());
    link = new ServerLink(client, registration, allocations, outbox);
    Monitor.start(monitor, new AgentVitals(nodeId(), link, disk, allocations, consul))
        .ifPresent(closer::own);
    link.start(threads);
    linked.complete(link);
    syncConsul(consul, data, allocations);

    threads.every(HOUSEKEEPING, savedClock::save);
    threads.every(
        HOUSEKEEPING,
        () ->
            vaults.keep(
                id ->
                    allocations
                        .control(id)
                        .map(held -> held.report().status().ended())
                        .orElse(true),
                threads));
    keepFingerprinting(threads, allocations);
    tend(volumes, threads, allocations);
    sweep(engines, networks, threads, id -> allocations.control(id).isPresent());
    threads.every(HOUSEKEEPING, () -> allocations.enforceDisconnect(link.silence()));
    threads.every(
        HOUSEKEEPING,
        () -> allocations.restartUnattended(link.silence(), settings.restartPatience()));
    threads.every(HOUSEKEEPING, () -> allocations.removeGone(settings.removeAfter()));
    threads.every(DISK_CHECK, () -> lookAfter(disk, allocations, settings.keepFinished()));
    if (settings.stopTasksOnClose()) {
      closer.onClose(() -> outbox.awaitEmpty(LAST_REPORTS));
      closer.onClose(() -> allocations.suspend(LONGEST_STOP));
      closer.onClose(() -> volumes.unmountUnless(allocations::hasProcesses));
      closer.onClose(() -> allocations.suspendAllButPlugins(LONGEST_STOP));
    }
  }

  private void tend(NodeVolumes volumes, Threads threads, NodeAllocations allocations) {
    threads.every(HOUSEKEEPING, () -> volumes.unmountUnless(allocations::isLive));
    threads.every(
        HOUSEKEEPING,
        () -> {
          if (fingerprint.notePlugins(volumes.plugins())) {
            link.advertise();
          }
        });
  }

  /** Removes what is left of the allocations that the node no longer knows. */
  private static void sweep(
      ContainerDrivers engines, CniNetworks networks, Threads threads, Predicate<UUID> known) {
    engines.drivers().forEach(driver -> threads.every(FINGERPRINTING, () -> driver.sweep(known)));
    threads.every(FINGERPRINTING, () -> networks.sweep(known));
  }

  private void lookAfter(DiskSpace disk, NodeAllocations allocations, Duration keepFinished)
      throws InterruptedException {
    allocations.makeRoom(keepFinished, disk);
    if (disk.check()) {
      fingerprint.diskChanged();
      link.advertise();
    }
  }

  /** In the background, since a silent Consul would use up the heartbeat period of a restart. */
  private void keepFingerprinting(Threads threads, NodeAllocations allocations) {
    threads.start(() -> fingerprint.refresh(allocations.consulServiceNames()));
    threads.every(FINGERPRINTING, () -> fingerprint.refresh(allocations.consulServiceNames()));
    threads.every(
        SYNC_RETRY,
        () -> {
          if (fingerprint.isSyncBlocked()) {
            fingerprint.refresh(allocations.consulServiceNames());
          }
        });
  }

  private void syncConsul(LocalConsulAgent consul, DataFolder data, NodeAllocations allocations)
      throws IOException {
    Path folder = data.state().resolve("registrations");
    Optional<ConsulClient> client = consul.toSync();
    if (client.isEmpty()) {
      // They would be out of date if the node took its Consul back from a worker.
      Disk.deleteTree(folder);
      return;
    }
    closer.own(
        NodeSync.start(
            client.get(),
            folder,
            link,
            (id, desired) ->
                desired.given(
                    allocations.control(id).map(AllocationControl::report).orElse(Report.NONE))));
  }

  static Agent start(
      AgentSettings settings,
      NodeProfileSettings node,
      ConsulSettings consul,
      Map<String, VaultSettings> vaults,
      Endpoint endpoint,
      Monitor.Settings monitor)
      throws IOException, InterruptedException {
    var closer = new Closer();
    try {
      return new Agent(closer, settings, node, consul, vaults, endpoint, monitor);
    } catch (IOException | InterruptedException | RuntimeException e) {
      closer.close();
      throw e;
    }
  }

  public UUID nodeId() {
    return identity.id();
  }

  /** Whether a server accepted the node within that time. */
  public boolean awaitRegistered(Duration limit) {
    try {
      return link.awaitRegistered(limit);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  @Override
  public void close() {
    closer.close();
  }

  private Node self() {
    return new Node(nodeId(), fingerprint.profile(), Node.Status.READY, Instant.EPOCH, true, null);
  }
}
