package dev.steppe.wire.event;

import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.Map;

/** One line of the event stream: the events of one commit. */
@Wire
public record EventFrame(long index, List<EventView> events) {
  /**
   * A change of one object.
   *
   * @param key the object's ID
   * @param filterKeys other IDs that select the event, such as an allocation's job
   * @param payload the object after the change, under the name of the topic
   */
  @Wire
  public record EventView(
      String topic,
      String type,
      String key,
      String namespace,
      List<String> filterKeys,
      long index,
      Map<String, Object> payload) {}
}
