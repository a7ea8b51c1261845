package dev.steppe.agent.volume;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.Mount;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.TaskEventSink;
import dev.steppe.agent.hook.PrestartHook;
import dev.steppe.agent.hook.TaskControl;
import dev.steppe.agent.volume.MountRecords.Entry;
import dev.steppe.core.cluster.VolumeClaim;
import dev.steppe.core.volume.CsiVolume;
import dev.steppe.wire.protocol.VolumeCalls.Attachment;
import dev.steppe.wire.protocol.VolumeCalls.ClaimRef;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileOwnerAttributeView;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Mounts a group's CSI volumes before its tasks start, and unmounts them once it has ended. */
final class CsiMounts implements PrestartHook {
  private static final Logger log = LoggerFactory.getLogger(CsiMounts.class);
  private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");
  private static final Duration RETRY = Duration.ofSeconds(1);

  private final CsiFolders folders;
  private final MountRecords records;
  private final PluginTasks plugins;
  private final NodeVolumes.Attacher servers;
  private final Predicate<UUID> isLive;

  /** By volume, since its allocations share one staging folder. */
  private final Map<Path, Lock> locks = new ConcurrentHashMap<>();

  CsiMounts(
      CsiFolders folders,
      MountRecords records,
      PluginTasks plugins,
      NodeVolumes.Attacher servers,
      Predicate<UUID> isLive) {
    this.folders = folders;
    this.records = records;
    this.plugins = plugins;
    this.servers = servers;
    this.isLive = isLive;
  }

  @Override
  public Prepared prepare(Launch launch, TaskControl control, boolean running)
      throws StartException, InterruptedException {
    List<Mount> mounts = new ArrayList<>();
    for (VolumeClaim claim : launch.allocation().intent().grant().volumes()) {
      if (claim.kind() != VolumeClaim.Kind.CSI) {
        continue;
      }
      var ref = new ClaimRef(launch.allocation().id(), claim.name());
      if (!running) {
        await(ref, claim, launch.events());
      }
      launch.task().volumeMounts().stream()
          .filter(mount -> mount.volume().equals(claim.name()))
          .forEach(mount ->
              mounts.add(
                  Mount.of(
                      onHost(claim, target(ref)), mount, launch.environment(), !claim.writes())));
    }
    return new Prepared(Map.of(), () -> {}, mounts);
  }

  List<ClaimRef> mounted() {
    return records.all().stream().map(Entry::ref).toList();
  }

  void unmount(ClaimRef ref) throws VolumeException, InterruptedException {
    Entry entry = records.find(ref).orElse(null);
    if (entry == null) {
      return;
    }
    Lock lock = lock(entry.claim());
    try {
      if (records.find(ref).isPresent()) {
        undo(entry);
      }
    } catch (IOException e) {
      throw VolumeException.passing("The node cannot remove the mount point: " + e);
    } finally {
      lock.unlock();
    }
  }

  private void await(ClaimRef ref, VolumeClaim claim, TaskEventSink events)
      throws StartException, InterruptedException {
    String told = "";
    while (true) {
      Lock lock = lock(claim);
      try {
        mount(ref, claim);
        events.has(
            "volume " + claim.source(),
            "Task Setup",
            "Volume \"%s\" is mounted".formatted(claim.source()));
        return;
      } catch (IOException e) {
        throw StartException.recoverable(
            "Cannot mount volume \"%s\": %s".formatted(claim.source(), e));
      } catch (VolumeException e) {
        String why = e.problem().message();
        if (!e.problem().passing()) {
          throw StartException.recoverable(
              "Cannot mount volume \"%s\": %s".formatted(claim.source(), why));
        }
        if (!why.equals(told)) {
          events.lacks(
              "volume " + claim.source(),
              "Task Setup",
              "Waiting for volume \"%s\": %s".formatted(claim.source(), why));
          told = why;
        }
      } finally {
        lock.unlock();
      }
      Thread.sleep(RETRY);
    }
  }

  private void mount(ClaimRef ref, VolumeClaim claim)
      throws VolumeException, IOException, InterruptedException {
    String boot = Files.readString(BOOT_ID).strip();
    Path target = onHost(claim, target(ref));
    if (records.find(ref).filter(entry -> entry.done() && entry.boot().equals(boot)).isEmpty()
        || !Files.exists(target)) {
      clearLeftovers(ref, claim);
      PluginMounter mounter = plugins.mounter(claim.plugin());
      Attachment attachment = attach(ref);
      CsiVolume volume = Objects.requireNonNull(attachment.volume());
      records.save(new Entry(ref.allocation(), claim, volume.externalId(), boot, false));
      makeFolder(claim, staging(claim));
      makeFolder(claim, Objects.requireNonNull(target(ref).getParent()));
      mounter.mount(claim, volume, attachment, staging(claim), target(ref));
      records.save(new Entry(ref.allocation(), claim, volume.externalId(), boot, true));
    }
    if (!Files.exists(target) || !target.toRealPath().equals(target)) {
      throw VolumeException.lasting(
          "CSI plugin %s has left nothing, or a link, at %s".formatted(claim.plugin(), target));
    }
  }

  /** What a lost allocation has left staged is a device that has since been detached. */
  private void clearLeftovers(ClaimRef ref, VolumeClaim claim)
      throws VolumeException, IOException, InterruptedException {
    for (Entry earlier : sharing(claim)) {
      try {
        if (!isLive.test(earlier.allocation())) {
          undo(earlier);
        }
      } catch (VolumeException e) {
        // While the servers wait for that mount too, no other node could do better, so the task
        // waits and does not fail.
        if (!e.problem().passing()) {
          var _ = attach(ref);
        }
        throw e;
      }
    }
  }

  private Attachment attach(ClaimRef ref) throws VolumeException, InterruptedException {
    Attachment attachment;
    try {
      attachment = servers.attach(ref);
    } catch (IOException e) {
      throw VolumeException.passing(String.valueOf(e.getMessage()));
    }
    if (attachment.problem() != null) {
      throw new VolumeException(attachment.problem());
    }
    return attachment;
  }

  private void undo(Entry entry) throws VolumeException, IOException, InterruptedException {
    VolumeClaim claim = entry.claim();
    boolean last = sharing(claim).size() == 1;
    boolean rebooted = !entry.boot().equals(Files.readString(BOOT_ID).strip());
    // After a reboot nothing is mounted, so a plugin that has not come back is not waited for.
    if (!rebooted
        || plugins.instances().stream()
            .anyMatch(each -> each.plugin().equals(claim.plugin()) && each.node() != null)) {
      PluginMounter mounter = plugins.mounter(claim.plugin());
      mounter.unpublish(entry.externalId(), target(entry.ref()));
      if (last) {
        mounter.unstage(entry.externalId(), staging(claim));
      }
    }
    removeIfEmpty(onHost(claim, target(entry.ref())));
    if (last) {
      removeIfEmpty(onHost(claim, staging(claim)));
    }
    records.remove(entry.ref());
  }

  /** It fails for a folder that something is still mounted on. */
  private static void removeIfEmpty(Path folder) throws IOException {
    try {
      Files.deleteIfExists(folder);
    } catch (DirectoryNotEmptyException e) {
      log.warn("{} has files although no volume is mounted there, so it is left", folder);
    }
  }

  /** For the plugin's user, who owns the plugin's folder. */
  private void makeFolder(VolumeClaim claim, Path path) throws IOException {
    Path folder = folders.ofVolumes(claim.plugin());
    UserPrincipal owner = Files.getOwner(folder);
    for (Path step : path) {
      folder = folder.resolve(step);
      if (Files.isSymbolicLink(folder)) {
        throw new IOException(folder + " is a link");
      }
      if (!Files.exists(folder)) {
        Files.getFileAttributeView(
                Files.createDirectories(folder),
                FileOwnerAttributeView.class,
                LinkOption.NOFOLLOW_LINKS)
            .setOwner(owner);
      }
    }
  }

  private List<Entry> sharing(VolumeClaim claim) {
    return records.all().stream()
        .filter(each -> staging(each.claim()).equals(staging(claim)))
        .toList();
  }

  private Lock lock(VolumeClaim claim) throws InterruptedException {
    Lock lock = locks.computeIfAbsent(staging(claim), _ -> new ReentrantLock());
    lock.lockInterruptibly();
    return lock;
  }

  private Path onHost(VolumeClaim claim, Path path) {
    return folders.ofVolumes(claim.plugin()).resolve(path);
  }

  private static Path staging(VolumeClaim claim) {
    return Path.of(
        "staging", CsiFolders.digest(claim.plugin() + "/" + claim.namespace() + "/" + claim.id()));
  }

  private static Path target(ClaimRef ref) {
    return Path.of("per-alloc", MountRecords.nameOf(ref));
  }
}
