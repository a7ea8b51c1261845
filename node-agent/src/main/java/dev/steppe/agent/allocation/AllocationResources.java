package dev.steppe.agent.allocation;

import dev.steppe.agent.driver.NetworkNamespace;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.TaskEventSink;
import dev.steppe.agent.hook.AllocationHook;
import dev.steppe.agent.storage.Disk;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What an allocation holds on its node besides processes: its folder and its set-up. */
final class AllocationResources {
  private static final String IN_USE = "in-use";
  private static final String INHERITED = "inherited";

  private final NodeContext context;
  private final AllocationFolder folder;
  private final Path records;
  private final boolean replacesAnother;
  private final Supplier<Optional<Path>> stickyDisk;
  private final ReentrantLock lock = new ReentrantLock();
  private volatile boolean inUse;
  private volatile @Nullable NetworkNamespace network;

  AllocationResources(
      NodeContext context,
      AllocationFolder folder,
      Path records,
      boolean replacesAnother,
      Supplier<Optional<Path>> stickyDisk) {
    this.replacesAnother = replacesAnother;
    this.stickyDisk = stickyDisk;
    this.context = context;
    this.folder = folder;
    this.records = records;
    this.inUse = Files.exists(records.resolve(IN_USE));
  }

  /** Whether anything may have been set up, and has not been torn down since. */
  boolean inUse() {
    return inUse;
  }

  boolean hasInherited() {
    return Files.exists(records.resolve(INHERITED));
  }

  @Nullable NetworkNamespace network() {
    return network;
  }

  void setUp(Job job, Allocation allocation, TaskEventSink events)
      throws StartException, InterruptedException {
    AllocationHook.Subject subject = subject(job, allocation);
    lock.lockInterruptibly();
    try {
      if (!inUse) {
        Disk.replace(Files.createDirectories(records).resolve(IN_USE), "");
        inUse = true;
      }
      folder.prepare(job, subject.group());
      inheritOnce(subject, events);
      for (AllocationHook hook : context.allocationHooks()) {
        hook.setUp(subject).ifPresent(made -> network = made);
      }
    } catch (IOException e) {
      throw StartException.recoverable("Cannot set the allocation up: " + e);
    } finally {
      lock.unlock();
    }
  }

  void tearDown(Job job, Allocation allocation) throws IOException, InterruptedException {
    lock.lockInterruptibly();
    try {
      for (AllocationHook hook : context.allocationHooks().reversed()) {
        hook.tearDown(subject(job, allocation));
      }
      Files.deleteIfExists(records.resolve(IN_USE));
      network = null;
      inUse = false;
    } finally {
      lock.unlock();
    }
  }

  /** Before any task has run, so none can have left a link in the way. */
  private void inheritOnce(AllocationHook.Subject subject, TaskEventSink events)
      throws IOException, StartException, InterruptedException {
    TaskGroup group = subject.group();
    if (group.ephemeralDisk().isHandedOn() && !hasInherited()) {
      Optional<Path> previous = stickyDisk.get();
      if (previous.isPresent()) {
        folder.inherit(previous.get(), group);
      } else if (group.ephemeralDisk().migrate() && replacesAnother) {
        migrate(subject, events);
      }
      Disk.replace(records.resolve(INHERITED), "");
    }
  }

  /** While the data may still be had, no task starts without it. */
  private void migrate(AllocationHook.Subject subject, TaskEventSink events)
      throws StartException, InterruptedException {
    try (InputStream archive = context.disks().before(subject.allocation().id()).orElse(null)) {
      if (archive == null) {
        events.emit(
            "Task Setup", "The disk starts empty: the last one is gone, or its node is down");
      } else {
        events.emit("Task Setup", "Fetching the disk from the last node");
        folder.inherit(archive, subject.group());
      }
    } catch (IOException e) {
      throw StartException.recoverable(
          "Cannot fetch the disk from the last node: " + e.getMessage());
    }
  }

  private AllocationHook.Subject subject(Job job, Allocation allocation) {
    return new AllocationHook.Subject(job, allocation, records);
  }
}
