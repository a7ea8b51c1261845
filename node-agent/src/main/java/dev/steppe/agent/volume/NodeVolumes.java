package dev.steppe.agent.volume;

import dev.steppe.agent.concurrent.Threads;
import dev.steppe.agent.driver.NetworkNamespace;
import dev.steppe.agent.hook.AllocationHook;
import dev.steppe.agent.hook.PrestartHook;
import dev.steppe.agent.storage.DataFolder;
import dev.steppe.core.cluster.PluginInstance;
import dev.steppe.core.volume.DynamicVolume;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.VolumeCalls;
import dev.steppe.wire.protocol.VolumeCalls.Attachment;
import dev.steppe.wire.protocol.VolumeCalls.ClaimRef;
import dev.steppe.wire.protocol.VolumeCalls.ControllerCall;
import dev.steppe.wire.protocol.VolumeCalls.Result;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/**
 * A node's CSI plugins and mounts, and its dynamic host volumes, as the rest of the agent sees
 * them.
 */
public final class NodeVolumes implements AllocationHook {
  private static final Logger log = LoggerFactory.getLogger(NodeVolumes.class);

  /** Asks a server for leave to mount. */
  public interface Attacher {
    Attachment attach(ClaimRef claim) throws IOException, InterruptedException;
  }

  private final PluginTasks plugins;
  private final CsiMounts mounts;
  private final HostVolumeFolders hostVolumes;
  private final Predicate<UUID> isLive;

  /** The mounts whose trouble has been logged. */
  private final Set<ClaimRef> stuck = ConcurrentHashMap.newKeySet();

  /** {@code isLive} says whether the node holds an allocation that has not ended. */
  public NodeVolumes(DataFolder data, Threads threads, Attacher servers, Predicate<UUID> isLive)
      throws IOException {
    var folders = new CsiFolders(data.root().resolve("csi"));
    this.plugins = new PluginTasks(folders, threads);
    this.mounts =
        new CsiMounts(
            folders, new MountRecords(data.state().resolve("mounts")), plugins, servers, isLive);
    this.hostVolumes = new HostVolumeFolders(data.root().resolve("host-volumes"));
    this.isLive = isLive;
  }

  /** The step that gives a task its CSI volumes. */
  public PrestartHook mounting() {
    return mounts;
  }

  /** The step for a task that is a plugin. */
  public PrestartHook hosting() {
    return plugins;
  }

  public List<PluginInstance> plugins() {
    return plugins.instances();
  }

  @Override
  public Optional<NetworkNamespace> setUp(Subject subject) {
    return Optional.empty();
  }

  /** Mounts are left to {@link #unmountUnless}, so that a broken plugin keeps no port in use. */
  @Override
  public void tearDown(Subject subject) throws IOException {
    plugins.tidy(subject);
  }

  /** Unmounts the volumes of all other allocations. What fails is tried again at the next call. */
  public void unmountUnless(Predicate<UUID> needed) throws InterruptedException {
    for (ClaimRef ref : mounts.mounted()) {
      try {
        if (!needed.test(ref.allocation())) {
          mounts.unmount(ref);
          stuck.remove(ref);
        }
      } catch (VolumeException e) {
        if (stuck.add(ref)) {
          log.warn(
              "Cannot unmount volume \"{}\" of allocation {} yet: {}",
              ref.name(),
              ref.allocation(),
              e.getMessage());
        }
      }
    }
  }

  /** Answers a server's call to one of the routes of {@link VolumeCalls}; empty if it is none. */
  public Optional<Result> serve(String route, byte[] body) throws InterruptedException {
    try {
      return switch (route) {
        case VolumeCalls.CONTROLLER ->
            Optional.of(plugins.control(Protocol.decode(body, ControllerCall.class)));
        case VolumeCalls.UNMOUNT -> Optional.of(unmount(Protocol.decode(body, ClaimRef.class)));
        case VolumeCalls.PROVIDE ->
            Optional.of(
                Result.of(
                    hostVolumes.provide(Protocol.decode(body, DynamicVolume.class)).toString(),
                    Map.of()));
        case VolumeCalls.REMOVE -> {
          hostVolumes.remove(Protocol.decode(body, DynamicVolume.class));
          yield Optional.of(Result.DONE);
        }
        default -> Optional.empty();
      };
    } catch (VolumeException e) {
      return Optional.of(Result.failed(e.problem()));
    } catch (JacksonException e) {
      // Without its message, which may quote a secret.
      return Optional.of(
          Result.failed(
              new VolumeCalls.Problem(
                  "The node's agent cannot read the request: upgrade it", false)));
    }
  }

  private Result unmount(ClaimRef ref) throws VolumeException, InterruptedException {
    if (isLive.test(ref.allocation())) {
      throw VolumeException.passing("The allocation has not ended on its node");
    }
    mounts.unmount(ref);
    return Result.DONE;
  }
}
