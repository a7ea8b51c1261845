package dev.steppe.agent.volume;

import dev.steppe.agent.concurrent.Threads;
import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.Mount;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.hook.AllocationHook;
import dev.steppe.agent.hook.PrestartHook;
import dev.steppe.agent.hook.TaskControl;
import dev.steppe.agent.storage.Disk;
import dev.steppe.core.cluster.PluginInstance;
import dev.steppe.jobspec.driver.FileIsolation;
import dev.steppe.jobspec.job.CsiPlugin;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.text.Durations;
import dev.steppe.wire.protocol.VolumeCalls.ControllerCall;
import dev.steppe.wire.protocol.VolumeCalls.Result;
import io.grpc.netty.shaded.io.netty.channel.epoll.Epoll;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;

/** Gives each task that is a CSI plugin its folders, and watches its health while it runs. */
final class PluginTasks implements PrestartHook {
  private static final String SOCKET = "csi.sock";
  private static final String ENDPOINT = "CSI_ENDPOINT";
  private static final int LONGEST_SOCKET_PATH = 107;
  private static final Duration WHILE_HEALTHY = Duration.ofSeconds(5);
  private static final Duration WHILE_UNHEALTHY = Duration.ofMillis(500);

  /** {@code base} is where the task sees its plugin's volumes. */
  private record Running(PluginInstance state, Path base) {}

  private final CsiFolders folders;
  private final Threads threads;
  private final Map<PluginChannel, Running> running = new ConcurrentHashMap<>();

  PluginTasks(CsiFolders folders, Threads threads) {
    this.folders = folders;
    this.threads = threads;
  }

  @Override
  public Prepared prepare(Launch launch, TaskControl control, boolean adopted)
      throws StartException {
    Task task = launch.task();
    CsiPlugin spec = task.csiPlugin();
    if (spec == null) {
      return Prepared.NOTHING;
    }
    if (!Epoll.isAvailable()) {
      throw StartException.permanent(
          "A CSI plugin needs Linux, and an agent that may load a library from its java.io.tmpdir: "
              + Epoll.unavailabilityCause());
    }
    Path sockets = makeFolders(launch, spec, adopted);
    Path volumes = folders.ofVolumes(spec.id());
    boolean isolated = !FileIsolation.NONE.appliesTo(task);
    List<Mount> mounts = new ArrayList<>();
    if (isolated) {
      mounts.add(new Mount(sockets, spec.mountDir(), false));
    }
    if (isolated && spec.mounts()) {
      mounts.add(new Mount(volumes, spec.stagePublishBaseDir(), false, true));
    }
    var channel = new PluginChannel(spec.id(), sockets.resolve(SOCKET));
    running.put(
        channel,
        new Running(
            starting(launch, spec), isolated ? Path.of(spec.stagePublishBaseDir()) : volumes));
    Future<?> watch = threads.submit(() -> watch(channel, spec, control, adopted));
    String endpoint = "unix://" + (isolated ? Path.of(spec.mountDir()) : sockets).resolve(SOCKET);
    return new Prepared(
        task.env().containsKey(ENDPOINT) ? Map.of() : Map.of(ENDPOINT, endpoint),
        () -> {
          watch.cancel(true);
          running.remove(channel);
          channel.close();
        },
        mounts);
  }

  /** In an order that does not change, since the node registers again whenever they differ. */
  List<PluginInstance> instances() {
    return running.values().stream()
        .map(Running::state)
        .sorted(
            Comparator.comparing(PluginInstance::allocation).thenComparing(PluginInstance::task))
        .toList();
  }

  PluginMounter mounter(String plugin) throws VolumeException {
    for (var each : healthy(plugin)) {
      PluginInstance.NodeService service = each.getValue().state().node();
      if (service != null) {
        return new PluginMounter(each.getKey(), each.getValue().base(), service.stages());
      }
    }
    throw VolumeException.passing("CSI plugin %s is not healthy on this node".formatted(plugin));
  }

  Result control(ControllerCall call) throws VolumeException, InterruptedException {
    for (var each : healthy(call.volume().plugin())) {
      PluginInstance.ControllerService service = each.getValue().state().controller();
      if (service != null) {
        return new PluginController(each.getKey(), service, call).carryOut();
      }
    }
    throw VolumeException.passing(
        "The controller of CSI plugin %s is not healthy".formatted(call.volume().plugin()));
  }

  /** Removes the sockets' folders of an allocation in which nothing runs. */
  void tidy(AllocationHook.Subject subject) throws IOException {
    for (Task task : subject.group().tasks()) {
      if (task.csiPlugin() != null) {
        Disk.deleteTree(folders.ofTask(subject.allocation().id(), task.name()));
      }
    }
  }

  private List<Map.Entry<PluginChannel, Running>> healthy(String plugin) {
    return running.entrySet().stream()
        .filter(each ->
            each.getValue().state().plugin().equals(plugin) && each.getValue().state().healthy())
        .toList();
  }

  private Path makeFolders(Launch launch, CsiPlugin spec, boolean adopted) throws StartException {
    Path own = folders.ofTask(launch.allocation().id(), launch.task().name());
    Path sockets = own.resolve("s");
    if (sockets.resolve(SOCKET).toString().getBytes(StandardCharsets.UTF_8).length
        > LONGEST_SOCKET_PATH) {
      throw StartException.permanent(
          "The path of the node's data folder is too long for a CSI plugin's socket: %s has more than %d bytes"
              .formatted(sockets.resolve(SOCKET), LONGEST_SOCKET_PATH));
    }
    try {
      if (!adopted) {
        // An image's user is not known here, so it is the outer folder that keeps others out.
        Disk.folder(folders.makeFor(launch.task(), own).resolve("s"), 0777);
        Files.deleteIfExists(sockets.resolve(SOCKET));
      }
      if (!adopted && spec.mounts()) {
        folders.makeFor(launch.task(), folders.ofVolumes(spec.id()));
      }
      return sockets;
    } catch (IOException e) {
      throw StartException.recoverable("Cannot make the CSI plugin's folders: " + e);
    }
  }

  private static PluginInstance starting(Launch launch, CsiPlugin spec) {
    return new PluginInstance(
        spec.id(),
        launch.allocation().id(),
        launch.task().name(),
        "It has not answered yet",
        "",
        "",
        spec.controls() ? new PluginInstance.ControllerService(List.of()) : null,
        spec.mounts() ? new PluginInstance.NodeService("", 0, Map.of(), false) : null);
  }

  /** Only a plugin that has never been healthy is given up: volumes may depend on any other. */
  private void watch(PluginChannel channel, CsiPlugin spec, TaskControl control, boolean adopted)
      throws InterruptedException {
    control.awaitStart();
    long deadline = System.nanoTime() + spec.healthTimeout().toNanos();
    boolean proven = adopted;
    for (Running last = running.get(channel); last != null; last = running.get(channel)) {
      PluginInstance state = new PluginProbe(channel, spec).after(last.state());
      running.replace(channel, new Running(state, last.base()));
      proven |= state.healthy();
      if (!proven && System.nanoTime() - deadline > 0) {
        control.fail(
            "The CSI plugin was not healthy within its health_timeout of %s. %s"
                .formatted(Durations.format(spec.healthTimeout()), state.problem()));
        return;
      }
      Thread.sleep(state.healthy() ? WHILE_HEALTHY : WHILE_UNHEALTHY);
    }
  }
}
