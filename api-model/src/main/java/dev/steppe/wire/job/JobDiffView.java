package dev.steppe.wire.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.Map;

/**
 * The difference between two jobs. Each {@code type} is {@code None}, {@code Added}, {@code
 * Deleted} or {@code Edited}. Secrets are masked.
 */
@Wire
public record JobDiffView(
    String type,
    String id,
    List<FieldDiffView> fields,
    List<ObjectDiffView> objects,
    List<GroupDiffView> taskGroups) {

  /** One group; in a plan, {@code updates} counts its instances by what happens to them. */
  @Wire
  public record GroupDiffView(
      String type,
      String name,
      List<FieldDiffView> fields,
      List<ObjectDiffView> objects,
      List<TaskDiffView> tasks,
      Map<String, Long> updates) {}

  /** One task. */
  @Wire
  public record TaskDiffView(
      String type,
      String name,
      List<FieldDiffView> fields,
      List<ObjectDiffView> objects,
      List<String> annotations) {}

  /** A block. */
  @Wire
  public record ObjectDiffView(
      String type, String name, List<FieldDiffView> fields, List<ObjectDiffView> objects) {}

  /** A value; {@code annotations} say what changing it does. */
  @Wire
  public record FieldDiffView(
      String type,
      String name,
      @JsonProperty("Old") String before,
      @JsonProperty("New") String after,
      List<String> annotations) {}
}
