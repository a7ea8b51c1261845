package dev.steppe.core.consul;

import dev.steppe.core.cluster.Report.Verdict;
import dev.steppe.core.service.CheckInstance;
import dev.steppe.core.service.ServiceInstance;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One request to a Consul agent, and why it is made. */
public sealed interface Write {
  String serviceId();

  String serviceName();

  Reason reason();

  /**
   * Sends the whole service. Checks that are not listed keep their status, timer and counters.
   *
   * @param service with the tags to write, which may include others'
   */
  record Register(ServiceInstance service, List<SentCheck> checks, Reason reason) implements Write {
    public Register {
      checks = List.copyOf(checks);
    }

    @Override
    public String serviceId() {
      return service.id();
    }

    @Override
    public String serviceName() {
      return service.name();
    }
  }

  record RemoveCheck(String serviceId, String serviceName, String checkId, Reason reason)
      implements Write {}

  record Deregister(String serviceId, String serviceName, Reason reason) implements Write {}

  /**
   * A check inside a registration.
   *
   * @param status where it starts if the agent does not know its ID; critical if absent
   */
  record SentCheck(CheckInstance check, String notes, @Nullable Verdict status) {
    static SentCheck of(CheckInstance check, @Nullable Verdict status) {
      boolean carried = status != null && status != Verdict.CRITICAL;
      return new SentCheck(check, CheckNotes.of(check, carried).render(), status);
    }
  }

  /** A cause to count by, and the particulars for a person to read. */
  record Reason(Cause cause, String detail) {}

  enum Cause {
    /** An instance started, or came back after a restart of its task. */
    STARTED,
    /** The job was edited, or a canary was promoted. */
    JOB_CHANGED,
    /** Someone edited the tags in the catalog, and the agent would have undone it. */
    OUTSIDE_TAGS,
    /** The entry was removed or altered behind our back. */
    DRIFT,
    /** The entry was written with another ACL token, which may since have been deleted. */
    TOKEN_CHANGED,
    STOPPED,
    /** The entry bears this cluster's ID, but no allocation accounts for it. */
    ORPHAN
  }
}
