package dev.steppe.core.consul;

import dev.steppe.core.cluster.Report.ProbeResult;
import dev.steppe.core.cluster.Report.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What was last seen of one allocation in Consul. It is the sync loop's only memory, and all that
 * the servers know. It does not change while Consul does not.
 *
 * @param applied the {@link DesiredServices#digest} that Consul was found to match, or ""
 * @param reachable whether the agent answers; if not, the entries are the last that it showed
 * @param waiting what is held back for now, and why
 */
public record Observation(
    String applied,
    boolean reachable,
    List<Entry> entries,
    List<String> waiting,
    List<String> errors) {

  public static final Observation NONE = new Observation("", true, List.of(), List.of(), List.of());

  /**
   * One service instance.
   *
   * @param since when it entered its state
   * @param applied a fingerprint of the definition that it last matched, which tells drift from an
   *     edit of the job
   * @param credential a fingerprint of the ACL token that the agent keeps for it
   * @param tags as the agent holds them, or last did
   */
  public record Entry(
      String id,
      String name,
      String task,
      State state,
      Instant since,
      String applied,
      String credential,
      List<String> tags,
      TagBase base,
      List<CheckState> checks) {

    public Entry {
      tags = List.copyOf(tags);
      checks = List.copyOf(checks);
    }

    /** The tags that others have added. */
    public List<String> outsideTags() {
      return TagBase.minus(tags, base.maybe());
    }

    /** The job's tags that others have removed. */
    public List<String> removedTags() {
      return TagBase.minus(base.surely(), tags);
    }

    public Optional<CheckState> check(String id) {
      return checks.stream().filter(check -> check.id().equals(id)).findFirst();
    }

    Entry withState(State next, Instant now) {
      List<CheckState> kept = next == State.ABSENT ? List.of() : checks;
      return next == state
          ? this
          : new Entry(id, name, task, next, now, applied, credential, tags, base, kept);
    }

    Entry withTags(List<String> nextTags, TagBase nextBase) {
      return new Entry(
          id, name, task, state, since, applied, credential, nextTags, nextBase, checks);
    }

    Entry withCredential(String next) {
      return new Entry(id, name, task, state, since, applied, next, tags, base, checks);
    }
  }

  public enum State {
    /** Not registered yet, or taken out by us. */
    ABSENT,
    REGISTERED,
    /** It was registered and should be, but the agent no longer has it. */
    MISSING,
    /** Still registered, and about to be taken out. */
    LEAVING;

    public boolean inConsul() {
      return this == REGISTERED || this == LEAVING;
    }
  }

  /**
   * A check's status, unchanged under this definition {@code since} then.
   *
   * @param carried whether the status may stem from before this definition
   * @param output as it was when the status last changed
   */
  public record CheckState(
      String id,
      String name,
      String definitionHash,
      boolean carried,
      Verdict status,
      Instant since,
      String output) {
    public ProbeResult asResult() {
      return new ProbeResult(definitionHash, status, output, since);
    }
  }

  public Observation {
    entries = List.copyOf(entries);
    waiting = List.copyOf(waiting);
    errors = List.copyOf(errors);
  }

  public Optional<Entry> entry(String serviceId) {
    return entries.stream().filter(entry -> entry.id().equals(serviceId)).findFirst();
  }

  public Observation withErrors(List<String> errors) {
    return new Observation(applied, reachable, entries, waiting, errors);
  }

  public Observation unreachable(String error) {
    return new Observation(applied, false, entries, waiting, List.of(error));
  }

  /** Notes that a service and all its checks have been sent with the token of this fingerprint. */
  public Observation sentWith(String serviceId, String credential) {
    List<Entry> next =
        entries.stream()
            .map(entry -> entry.id().equals(serviceId) ? entry.withCredential(credential) : entry)
            .toList();
    return new Observation(applied, reachable, next, waiting, errors);
  }
}
