package dev.steppe.core.plan;

import dev.steppe.jobspec.text.Plurals;
import java.util.List;

/**
 * What Consul will see happen to some instances of one service, over the whole rollout.
 *
 * @param details what an update changes, or the tags that are lost
 */
public record ConsulEffect(
    Kind kind, String group, String service, int instances, List<String> details) {

  public enum Kind {
    REGISTER("register"),
    /** In place: the registration stays, with its health. */
    UPDATE("update"),
    DEREGISTER("deregister"),
    /** Tags that others put on an instance, and that its replacement will not have. */
    LOSE_OUTSIDE_TAGS("lose outside tags on");

    private final String verb;

    Kind(String verb) {
      this.verb = verb;
    }
  }

  public ConsulEffect {
    details = List.copyOf(details);
  }

  /** Such as {@code update 2 instances of "web": add tag blue}. */
  public String describe() {
    String what =
        "%s %s of \"%s\"".formatted(kind.verb, Plurals.count(instances, "instance"), service);
    return details.isEmpty() ? what : what + ": " + String.join(", ", details);
  }
}
