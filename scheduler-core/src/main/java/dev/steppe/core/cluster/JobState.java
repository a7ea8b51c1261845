package dev.steppe.core.cluster;

import dev.steppe.jobspec.job.Job;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * All that a decision about one job reads, apart from the nodes.
 *
 * @param versions by number: at least those that {@link #versionsNeeded()} named after the last
 *     decision. The current one is added if it is missing
 * @param deployment the latest one, whatever its status
 * @param allocations all that have not been garbage collected, in any order
 */
public record JobState(
    JobKey key,
    JobVersion current,
    Map<Long, JobVersion> versions,
    @Nullable Deployment deployment,
    List<Allocation> allocations,
    JobMemory memory) {

  public enum Status {
    PENDING,
    RUNNING,
    DEAD;

    public String wireName() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public JobState {
    Map<Long, JobVersion> all = new TreeMap<>(versions);
    all.put(current.number(), current);
    versions = Collections.unmodifiableMap(all);
    allocations = List.copyOf(allocations);
  }

  /** One of the versions that were loaded. */
  public JobVersion version(long number) {
    JobVersion version = versions.get(number);
    if (version == null) {
      throw new IllegalStateException("Version %d of job %s is not loaded".formatted(number, key));
    }
    return version;
  }

  /** The versions that the next decision may read. */
  public SortedSet<Long> versionsNeeded() {
    SortedSet<Long> needed = new TreeSet<>(memory.stableVersions());
    needed.add(current.number());
    memory.promoted().values().forEach(promoted -> needed.add(promoted.version()));
    for (Allocation allocation : allocations) {
      if (!allocation.collectible()) {
        needed.add(allocation.intent().version());
      }
    }
    return needed;
  }

  public Status status() {
    Job job = current.job();
    if (job.stop()) {
      return Status.DEAD;
    }
    if (job.isParent() || allocations.stream().anyMatch(Allocation::live)) {
      return Status.RUNNING;
    }
    if (!memory.queued().isEmpty() || allocations.stream().anyMatch(JobState::mayBeReplaced)) {
      return Status.PENDING;
    }
    boolean waitsForNodes =
        job.type().runsOnEveryNode() && (!job.type().runsToCompletion() || allocations.isEmpty());
    return waitsForNodes ? Status.RUNNING : Status.DEAD;
  }

  /** Whether it has ended with an instance that failed, and that nothing will replace. */
  public boolean hasFailed() {
    return status() == Status.DEAD
        && allocations.stream().anyMatch(each -> each.holdsSlot() && each.report().fellShort());
  }

  /** When its last task finished, if every instance of the job has run to a good end. */
  public Optional<Instant> succeededAt() {
    List<Report> last =
        allocations.stream().filter(Allocation::holdsSlot).map(Allocation::report).toList();
    if (current.job().stop()
        || status() != Status.DEAD
        || !last.stream()
            .allMatch(report -> report.status() == Report.Status.COMPLETE && !report.timedOut())) {
      return Optional.empty();
    }
    return last.stream()
        .flatMap(report -> report.tasks().values().stream())
        .map(TaskState::finishedAt)
        .filter(Objects::nonNull)
        .max(Comparator.naturalOrder());
  }

  public JobState withAllocations(List<Allocation> allocations) {
    return new JobState(key, current, versions, deployment, allocations, memory);
  }

  private static boolean mayBeReplaced(Allocation allocation) {
    Intent.Vacancy vacancy = allocation.intent().vacancy();
    return allocation.holdsSlot()
        && (vacancy == null
            ? allocation.report().status() == Report.Status.FAILED
            : vacancy.refillAt() != null);
  }
}
