package dev.steppe.api.event;

import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.Event;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.acl.Privilege;
import dev.steppe.jobspec.text.Names;
import dev.steppe.wire.json.WireNames;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The events that a request asks for. */
record Subscription(NamespaceScope scope, List<Filter> filters) {
  private static final String ANY = "*";

  /** A topic and a key, of which either may be {@code *}. */
  record Filter(String topic, String key) {
    boolean matches(Event event) {
      return (topic.equals(ANY) || topic.equals(topicOf(event.kind())))
          && (key.equals(ANY) || event.keys().contains(key));
    }
  }

  /** Reads topics such as {@code Job} and {@code Allocation:web}. None means all. */
  static Subscription of(NamespaceScope scope, List<String> topics) {
    return new Subscription(
        scope,
        (topics.isEmpty() ? List.of(ANY) : topics).stream().map(Subscription::filter).toList());
  }

  static String topicOf(Event.Kind kind) {
    return WireNames.of(kind.name().toLowerCase(Locale.ROOT));
  }

  /** Refuses a caller who could never be sent anything. */
  void check(Caller caller) {
    boolean nodes =
        filters.stream()
            .anyMatch(filter -> List.of(ANY, topicOf(Event.Kind.NODE)).contains(filter.topic()));
    boolean onlyNodes =
        filters.stream().allMatch(filter -> filter.topic().equals(topicOf(Event.Kind.NODE)));
    if (onlyNodes) {
      caller.require(Privilege.NODE_READ);
    } else if (!(nodes && caller.can(Privilege.NODE_READ))
        && !(scope.isEverywhere() && caller.canSomewhere(Capability.READ_JOB))) {
      caller.require(Capability.READ_JOB, scope.namespace());
    }
  }

  boolean delivers(Event event, Caller caller) {
    boolean readable =
        event.kind() == Event.Kind.NODE
            ? caller.can(Privilege.NODE_READ)
            : (scope.isEverywhere() || scope.namespace().equals(event.namespace()))
                && caller.can(Capability.READ_JOB, event.namespace());
    return readable && filters.stream().anyMatch(filter -> filter.matches(event));
  }

  private static Filter filter(String text) {
    String[] parts = text.split(":", 2);
    List<String> known = Stream.of(Event.Kind.values()).map(Subscription::topicOf).toList();
    if (!parts[0].equals(ANY) && !known.contains(parts[0])) {
      throw Refusal.invalid(
          "The topic %s is not supported. Use %s or *."
              .formatted(Names.quoted(parts[0]), String.join(", ", known)));
    }
    return new Filter(parts[0], parts.length == 1 ? ANY : parts[1]);
  }
}
