package dev.steppe.api.audit;

import dev.steppe.jobspec.diff.SecretMasking;
import dev.steppe.jobspec.job.Change;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Something that was done. No part of it may hold a secret.
 *
 * @param verb such as {@code scale}
 * @param namespace empty for what belongs to the whole cluster
 * @param subject the ID, name or path of what it was done to
 * @param detail a sentence for people, or empty
 */
public record AuditEvent(
    Kind kind, String verb, String namespace, String subject, String detail, List<Edit> changes) {
  /** What the subject is, which also decides who may read about it. */
  public enum Kind {
    JOB,
    ALLOCATION,
    VARIABLE,
    NODE,
    NAMESPACE,
    SYSTEM,
    POLICY,
    TOKEN,
    ROLE,
    AUTH_METHOD,
    BINDING_RULE,
    VOLUME
  }

  /** One field before and after; empty text where it had no value. */
  public record Edit(String path, String before, String after) {
    Edit scrubbed() {
      return new Edit(
          SecretMasking.scrub(path), SecretMasking.scrub(before), SecretMasking.scrub(after));
    }

    /** The fields that differ, in order of path. */
    public static List<Edit> between(Map<String, String> before, Map<String, String> after) {
      return Stream.concat(before.keySet().stream(), after.keySet().stream())
          .distinct()
          .sorted()
          .map(path -> new Edit(path, before.getOrDefault(path, ""), after.getOrDefault(path, "")))
          .filter(edit -> !edit.before.equals(edit.after))
          .toList();
    }

    /**
     * A change of a job. A whole block has no value to show, so only its coming or going is told.
     */
    public static Edit of(Change change) {
      if (!change.before().isEmpty() || !change.after().isEmpty()) {
        return new Edit(change.path(), change.before(), change.after());
      }
      return new Edit(
          change.path(), "", change.kind() == Change.Kind.DELETED ? "(removed)" : "(added)");
    }
  }

  public AuditEvent {
    changes = List.copyOf(changes);
  }

  public AuditEvent(Kind kind, String verb, String namespace, String subject, String detail) {
    this(kind, verb, namespace, subject, detail, List.of());
  }
}
