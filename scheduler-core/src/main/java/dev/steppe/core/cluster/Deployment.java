package dev.steppe.core.cluster;

import dev.steppe.jobspec.job.Copy;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The health-gated rollout of one job version.
 *
 * @param revertedTo the stable version that its failure rolled the job back to, if it did
 * @param causes some of what was wrong when it failed
 */
public record Deployment(
    UUID id,
    JobKey job,
    long version,
    Instant createdAt,
    Status status,
    String description,
    Map<String, Group> groups,
    @Nullable Long revertedTo,
    List<Problem> causes) {

  public enum Status {
    RUNNING,
    PAUSED,
    SUCCESSFUL,
    FAILED,
    CANCELLED;

    public boolean active() {
      return this == RUNNING || this == PAUSED;
    }

    public String wireName() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * One group's part.
   *
   * @param promotedAt when its canaries were promoted
   * @param requireProgressBy null while it needs no progress: paused, done or awaiting promotion
   */
  public record Group(
      boolean autoRevert,
      boolean autoPromote,
      Duration progressDeadline,
      int desiredCanaries,
      @Nullable Instant promotedAt,
      @Nullable Instant requireProgressBy,
      Counts counts) {

    public boolean promoted() {
      return promotedAt != null;
    }

    public boolean awaitsPromotion() {
      return desiredCanaries > 0 && promotedAt == null;
    }

    public Group withPromotedAt(Instant at) {
      return Copy.with(this, Group::promotedAt, at);
    }

    public Group withProgress(@Nullable Instant requiredBy, Counts counts) {
      return new Group(
          autoRevert,
          autoPromote,
          progressDeadline,
          desiredCanaries,
          promotedAt,
          requiredBy,
          counts);
    }
  }

  /**
   * A group's allocations in the deployment, counted afresh at each decision while it is active.
   *
   * @param placed all that took part, those since replaced included
   * @param healthy those that are healthy now
   * @param canaries the canaries that are alive, or were when they were promoted
   */
  public record Counts(
      int desiredTotal, int placed, int healthy, int unhealthy, List<UUID> canaries) {
    public Counts {
      canaries = List.copyOf(canaries);
    }
  }

  public Deployment {
    groups = Copy.sorted(groups);
    causes = List.copyOf(Objects.requireNonNullElse(causes, List.of()));
  }

  public boolean active() {
    return status.active();
  }

  public boolean awaitsPromotion() {
    return active() && groups.values().stream().anyMatch(Group::awaitsPromotion);
  }

  /** Its canaries are all healthy, and will not promote themselves. */
  public boolean waitsForOperator() {
    List<Group> waiting = groups.values().stream().filter(Group::awaitsPromotion).toList();
    return status == Status.RUNNING
        && waiting.stream().anyMatch(group -> !group.autoPromote())
        && waiting.stream().allMatch(group -> group.counts().healthy() >= group.desiredCanaries());
  }

  public Deployment withStatus(Status status, String description) {
    return new Deployment(
        id, job, version, createdAt, status, description, groups, revertedTo, causes);
  }

  public Deployment withGroup(String name, Group group) {
    Map<String, Group> next = new TreeMap<>(groups);
    next.put(name, group);
    return new Deployment(
        id, job, version, createdAt, status, description, next, revertedTo, causes);
  }

  public Deployment withRevertedTo(long stable) {
    return new Deployment(id, job, version, createdAt, status, description, groups, stable, causes);
  }

  public Deployment withCauses(List<Problem> causes) {
    return Copy.with(this, Deployment::causes, causes);
  }
}
