package dev.steppe.core.cluster;

import dev.steppe.jobspec.job.Copy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the scheduler wants of an allocation, and what it has concluded about it.
 *
 * @param version the job version that it should run
 * @param startAfter allocations on its node that must exit first, as it inherits their share
 * @param awaits earlier allocations of its slot, on any node, that may still be alive. Its node is
 *     not told of it until there are none
 * @param deployment the last deployment that it took part in
 * @param next the allocation that replaced it, or is starting beside it in order to
 * @param holdsSlot whether it answers for its slot. It does so even after it failed or was lost,
 *     until it is replaced or the slot is given up, so that its replacement can be like it
 * @param vacancy why it no longer does its slot's work, if it does not
 * @param reschedules the latest failures in its slot that led to it, oldest first
 * @param history what was done to it and why: its placement, then the latest other events
 */
public record Intent(
    Desired desired,
    long version,
    Role role,
    Grant grant,
    List<UUID> startAfter,
    List<UUID> awaits,
    Presence presence,
    @Nullable UUID deployment,
    @Nullable UUID next,
    boolean holdsSlot,
    Health health,
    @Nullable Vacancy vacancy,
    boolean skipShutdownDelay,
    List<Attempt> reschedules,
    List<Event> history,
    Upkeep upkeep,
    @Nullable Diagnosis diagnosis) {

  public static final int MAX_HISTORY = 10;

  public enum Desired {
    RUN,
    STOP
  }

  public enum Role {
    REGULAR,
    CANARY,
    /** The extra instance of a surging slot, which takes over once it is healthy. */
    INCOMING
  }

  public enum Presence {
    PRESENT,
    /** Its node is silent, and its group allows it to come back. */
    UNKNOWN,
    LOST
  }

  /** A slot that waits for a replacement: from {@code refillAt}, or for an operator if null. */
  public record Vacancy(Reason reason, Instant since, @Nullable Instant refillAt) {}

  /**
   * One replacement of a failed allocation, made after waiting {@code delay}. {@code cause} says
   * how that failed.
   */
  public record Attempt(Instant at, UUID failed, UUID node, Duration delay, String cause) {
    public Attempt {
      cause = Objects.requireNonNullElse(cause, "");
    }
  }

  /** Something that the scheduler did to an allocation, which then had that version. */
  public record Event(Instant at, Kind kind, long version, Reason reason) {
    public enum Kind {
      PLACED,
      UPDATED,
      PROMOTED,
      RESTARTED,
      DISCONNECTED,
      RECONNECTED,
      STOPPED
    }
  }

  public Intent {
    startAfter = List.copyOf(startAfter);
    awaits = List.copyOf(Objects.requireNonNullElse(awaits, List.of()));
    reschedules = List.copyOf(reschedules);
    history = List.copyOf(history);
    upkeep = Objects.requireNonNullElse(upkeep, Upkeep.NONE);
  }

  /** The intent to run a version in a slot, with nothing else known yet. */
  public static Intent run(long version, Role role, Grant grant) {
    return new Intent(
        Desired.RUN,
        version,
        role,
        grant,
        List.of(),
        List.of(),
        Presence.PRESENT,
        null,
        null,
        true,
        Health.UNWATCHED,
        null,
        false,
        List.of(),
        List.of(),
        Upkeep.NONE,
        null);
  }

  /** Why the scheduler last did this to the allocation. */
  public Optional<Reason> reasonFor(Event.Kind kind) {
    return history.reversed().stream()
        .filter(event -> event.kind() == kind)
        .map(Event::reason)
        .findFirst();
  }

  /** Whether it was stopped for another allocation to take its slot. */
  public boolean succeeded() {
    return desired == Desired.STOP && (next != null || holdsSlot);
  }

  public Intent withDesired(Desired desired) {
    return Copy.with(this, Intent::desired, desired);
  }

  public Intent withVersion(long version) {
    return Copy.with(this, Intent::version, version);
  }

  public Intent withRole(Role role) {
    return Copy.with(this, Intent::role, role);
  }

  public Intent withStartAfter(List<UUID> startAfter) {
    return Copy.with(this, Intent::startAfter, startAfter);
  }

  /** This intent waiting for others, or for none. A trial of its health begins when a wait ends. */
  public Intent awaiting(List<UUID> others, Instant now) {
    Intent next = Copy.with(this, Intent::awaits, others);
    boolean trialBegins =
        others.isEmpty() && !awaits.isEmpty() && health.verdict() == Health.Verdict.PENDING;
    return trialBegins ? next.withHealth(Health.pending(health.cause(), now)) : next;
  }

  public Intent withPresence(Presence presence) {
    return Copy.with(this, Intent::presence, presence);
  }

  public Intent withDeployment(@Nullable UUID deployment) {
    return Copy.with(this, Intent::deployment, deployment);
  }

  public Intent withNext(@Nullable UUID next) {
    return Copy.with(this, Intent::next, next);
  }

  public Intent withHoldsSlot(boolean holdsSlot) {
    return Copy.with(this, Intent::holdsSlot, holdsSlot);
  }

  public Intent withHealth(Health health) {
    return Copy.with(this, Intent::health, health);
  }

  public Intent withVacancy(@Nullable Vacancy vacancy) {
    return Copy.with(this, Intent::vacancy, vacancy);
  }

  public Intent withSkipShutdownDelay(boolean skip) {
    return Copy.with(this, Intent::skipShutdownDelay, skip);
  }

  public Intent withReschedules(List<Attempt> reschedules) {
    return Copy.with(this, Intent::reschedules, reschedules);
  }

  public Intent withUpkeep(Upkeep upkeep) {
    return Copy.with(this, Intent::upkeep, upkeep);
  }

  public Intent withDiagnosis(Diagnosis diagnosis) {
    return Copy.with(this, Intent::diagnosis, diagnosis);
  }

  /** This intent with one more event in its history, which always keeps its first. */
  public Intent after(Event.Kind kind, Reason reason, Instant at) {
    List<Event> events = new ArrayList<>(history);
    events.add(new Event(at, kind, version, reason));
    if (events.size() > MAX_HISTORY) {
      events.remove(1);
    }
    return Copy.with(this, Intent::history, events);
  }
}
