package dev.steppe.wire.allocation;

import dev.steppe.core.cluster.Reason;
import dev.steppe.wire.json.Wire;
import dev.steppe.wire.json.WireNames;
import java.util.List;
import java.util.Objects;

/**
 * Why the scheduler acts.
 *
 * @param kind for programs, such as {@code spec-changed} or {@code node-draining}
 * @param description for people, with the fields
 * @param fields the changed fields that force the action
 * @param nodeId the node whose state is the cause, or empty
 */
@Wire
public record ReasonView(String kind, String description, List<String> fields, String nodeId) {

  public static ReasonView of(Reason reason) {
    return new ReasonView(
        WireNames.of(reason.kind()),
        reason.describe(),
        reason.fields(),
        Objects.toString(reason.node(), ""));
  }
}
