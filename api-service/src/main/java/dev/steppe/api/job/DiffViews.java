package dev.steppe.api.job;

import dev.steppe.jobspec.diff.DiffType;
import dev.steppe.jobspec.diff.FieldDiff;
import dev.steppe.jobspec.diff.GroupDiff;
import dev.steppe.jobspec.diff.JobDiff;
import dev.steppe.jobspec.diff.ObjectDiff;
import dev.steppe.jobspec.diff.TaskDiff;
import dev.steppe.jobspec.job.Effect;
import dev.steppe.jobspec.job.Job;
import dev.steppe.wire.job.JobDiffView;
import dev.steppe.wire.job.JobDiffView.FieldDiffView;
import dev.steppe.wire.job.JobDiffView.GroupDiffView;
import dev.steppe.wire.job.JobDiffView.ObjectDiffView;
import dev.steppe.wire.job.JobDiffView.TaskDiffView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Puts diffs into Nomad's shape. In a plan, each changed field also says what it forces. */
public final class DiffViews {
  private static final String IN_PLACE = "forces in-place update";

  private DiffViews() {}

  /** The difference between two stored versions. */
  public static JobDiffView between(Job before, Job after) {
    return job(JobDiff.between(before, after), Map.of(), false);
  }

  /** A plan's diff, with each group's counts of what happens to its instances. */
  public static JobDiffView planned(JobDiff diff, Map<String, Map<String, Long>> updates) {
    return job(diff, updates, true);
  }

  private static JobDiffView job(
      JobDiff job, Map<String, Map<String, Long>> updates, boolean planned) {
    boolean label = planned && job.type() == DiffType.EDITED;
    return new JobDiffView(
        job.type().wireName(),
        job.id(),
        fields(job.fields(), label),
        objects(job.objects(), label),
        job.groups().stream()
            .map(group -> group(group, updates.getOrDefault(group.name(), Map.of()), planned))
            .toList());
  }

  private static GroupDiffView group(GroupDiff group, Map<String, Long> updates, boolean planned) {
    boolean label = planned && group.type() == DiffType.EDITED;
    return new GroupDiffView(
        group.type().wireName(),
        group.name(),
        group.fields().stream()
            .map(
                field -> label && field.name().equals("Count") ? count(field) : field(field, label))
            .toList(),
        objects(group.objects(), label),
        group.tasks().stream()
            .map(task -> task(task, planned ? forces(task, group.type()) : List.of(), label))
            .toList(),
        updates);
  }

  private static TaskDiffView task(TaskDiff task, List<String> annotations, boolean labelGroup) {
    boolean label = labelGroup && task.type() == DiffType.EDITED;
    return new TaskDiffView(
        task.type().wireName(),
        task.name(),
        fields(task.fields(), label),
        objects(task.objects(), label),
        annotations);
  }

  private static List<ObjectDiffView> objects(List<ObjectDiff> objects, boolean label) {
    return objects.stream().map(object -> object(object, label)).toList();
  }

  private static ObjectDiffView object(ObjectDiff object, boolean label) {
    boolean edited = object.type() == DiffType.EDITED;
    List<FieldDiffView> fields = new ArrayList<>(fields(object.fields(), label && edited));
    // A block that comes or goes is one cause, and Nomad's shape can label only fields.
    if (label && !edited && !fields.isEmpty()) {
      fields.set(0, field(object.fields().getFirst(), forces(object.effect())));
    }
    return new ObjectDiffView(
        object.type().wireName(),
        object.name(),
        fields,
        objects(object.objects(), label && (edited || fields.isEmpty())));
  }

  private static List<FieldDiffView> fields(List<FieldDiff> fields, boolean label) {
    return fields.stream().map(field -> field(field, label)).toList();
  }

  private static FieldDiffView field(FieldDiff field, boolean label) {
    return field(field, label ? forces(field.effect()) : List.of());
  }

  private static FieldDiffView field(FieldDiff field, List<String> annotations) {
    return new FieldDiffView(
        field.type().wireName(), field.name(), field.before(), field.after(), annotations);
  }

  private static FieldDiffView count(FieldDiff count) {
    return field(
        count,
        List.of(
            number(count.after()) > number(count.before()) ? "forces create" : "forces destroy"));
  }

  private static long number(String text) {
    return text.isEmpty() ? 0 : Long.parseLong(text);
  }

  private static List<String> forces(TaskDiff task, DiffType group) {
    return switch (group) {
      case ADDED -> List.of("forces create");
      case DELETED -> List.of("forces destroy");
      case EDITED, NONE -> forces(task.effect());
    };
  }

  private static List<String> forces(Effect effect) {
    return switch (effect) {
      case STORED -> List.of();
      case IN_PLACE -> List.of(IN_PLACE);
      case HEALTH_GATED -> List.of(IN_PLACE, "in health-gated batches");
      case IN_PLACE_IF_FITS -> List.of("in place if the node still fits, else replaced");
      case REPLACE -> List.of("forces create/destroy update");
    };
  }
}
