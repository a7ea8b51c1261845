package dev.steppe.core.periodic;

import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Parameterized;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;

/**
 * A request to run a parameterized job once.
 *
 * @param payload in Base64; empty for none
 * @param idPrefix goes into the child's ID; may be empty
 * @param priority 0 for that of the parent
 */
public record Dispatch(String payload, Map<String, String> meta, String idPrefix, int priority) {

  public static final int MAX_PAYLOAD_BYTES = 16 * 1024;

  private static final int MAX_PRIORITY = 100;
  private static final String ID_PREFIX = "[^\\s\\p{Cc}\\p{Cs}/\\\\]{0,64}";

  public Dispatch {
    meta = Copy.ordered(new TreeMap<>(meta));
  }

  /**
   * The job to run.
   *
   * @param salt tells apart the dispatches of one second
   * @throws DispatchRefusedException if the parent does not allow this request
   */
  public Job child(Job parent, Instant now, UUID salt) {
    Parameterized rules = parent.parameterized();
    if (rules == null || parent.dispatched()) {
      throw new DispatchRefusedException("Job \"%s\" is not parameterized".formatted(parent.id()));
    }
    List<String> problems = problems(parent, rules);
    if (!problems.isEmpty()) {
      throw new DispatchRefusedException(String.join("; ", problems));
    }
    String suffix =
        "dispatch-%s%d-%.8s"
            .formatted(idPrefix.isEmpty() ? "" : idPrefix + "-", now.getEpochSecond(), salt);
    Map<String, String> merged = new LinkedHashMap<>(parent.meta());
    merged.putAll(meta);
    Job child = Copy.with(PeriodicSchedule.childOf(parent, suffix), Job::dispatched, true);
    child = Copy.with(child, Job::meta, merged);
    child = Copy.with(child, Job::payload, payload);
    return Copy.with(child, Job::priority, priority == 0 ? parent.priority() : priority);
  }

  private List<String> problems(Job parent, Parameterized rules) {
    List<String> problems = new ArrayList<>();
    if (parent.stop()) {
      problems.add("Job \"%s\" is stopped".formatted(parent.id()));
    }
    checkPayload(rules.payload(), problems);
    Set<String> missing = new TreeSet<>(rules.metaRequired());
    missing.removeAll(meta.keySet());
    if (!missing.isEmpty()) {
      problems.add("The dispatch lacks required meta keys: " + missing);
    }
    Set<String> unknown = new TreeSet<>(meta.keySet());
    rules.metaRequired().forEach(unknown::remove);
    rules.metaOptional().forEach(unknown::remove);
    if (!unknown.isEmpty()) {
      problems.add("The job does not permit these meta keys: " + unknown);
    }
    meta.forEach((key, value) -> {
      if (value.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
        problems.add(
            "The value of meta key \"%s\" has a NUL character or half a surrogate pair"
                .formatted(key));
      }
    });
    if (priority < 0 || priority > MAX_PRIORITY) {
      problems.add("The priority must be from 1 to %d, not %d".formatted(MAX_PRIORITY, priority));
    }
    if (!idPrefix.matches(ID_PREFIX)) {
      problems.add(
          "The ID prefix takes at most 64 characters, and no spaces, slashes or control characters");
    }
    return problems;
  }

  private void checkPayload(Parameterized.Payload rule, List<String> problems) {
    if (rule == Parameterized.Payload.REQUIRED && payload.isEmpty()) {
      problems.add("The job requires a payload");
    }
    if (rule == Parameterized.Payload.FORBIDDEN && !payload.isEmpty()) {
      problems.add("The job forbids a payload");
    }
    try {
      int size = Base64.getDecoder().decode(payload).length;
      if (size > MAX_PAYLOAD_BYTES) {
        problems.add(
            "The payload has %d bytes; the limit is %d".formatted(size, MAX_PAYLOAD_BYTES));
      }
    } catch (IllegalArgumentException _) {
      problems.add("The payload is not Base64");
    }
  }
}
