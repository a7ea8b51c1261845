package dev.steppe.jobspec.render;

import dev.steppe.jobspec.job.Artifact;
import dev.steppe.jobspec.job.Check;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.JobType;
import dev.steppe.jobspec.job.Migrate;
import dev.steppe.jobspec.job.Reschedule;
import dev.steppe.jobspec.job.Resources;
import dev.steppe.jobspec.job.Restart;
import dev.steppe.jobspec.job.Scaling;
import dev.steppe.jobspec.job.Service;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.Update;
import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Defaults;
import dev.steppe.jobspec.schema.Shape;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a job as tidy HCL that means the same, leaving out what a reader would fill in again. HCL
 * has no words for a job being stopped or launched by another, so those fields are not written.
 */
public final class JobHcl {
  private final JobType type;

  private JobHcl(JobType type) {
    this.type = type;
  }

  public static String render(Job job) {
    var file = new HclBody();
    Job unwritten =
        Copy.with(Copy.with(Defaults.of(Job.class), Job::id, job.id()), Job::name, job.id());
    file.block("job", job.id(), new JobHcl(job.type()).body(job, unwritten, null));
    var out = new StringBuilder();
    file.write(out, 0);
    return out.toString();
  }

  /**
   * @param unwritten what the block would be if its body were empty
   * @param group the enclosing group, if there is one
   */
  private HclBody body(Record block, Record unwritten, @Nullable TaskGroup group) {
    var body = new HclBody();
    for (Declaration field : BlockType.of(block).fields()) {
      Object value = field.get(block);
      if (value == null || !field.inHcl() || !field.compared() || field.field().label()) {
        continue;
      }
      if (field.shape().isBlock()) {
        TaskGroup enclosing = block instanceof TaskGroup own ? own : group;
        field.blocks(block).forEach(child -> child(body, block, field, child, enclosing));
      } else if (value instanceof Map<?, ?> entries && !field.field().hclArgument()) {
        if (!entries.isEmpty()) {
          body.map(field.hcl(), entries);
        }
      } else if (isAlwaysWritten(block, field) || !value.equals(field.get(unwritten))) {
        body.argument(field.hcl(), value);
      }
    }
    return body;
  }

  private void child(
      HclBody into, Record parent, Declaration field, Record child, @Nullable TaskGroup group) {
    HclBody body = body(child, unwritten(parent, child, group), group);
    if (!body.isEmpty() || !isThereAnyway(field, child)) {
      into.block(field.hcl(), field.label().map(label -> label(label, child)).orElse(null), body);
    }
  }

  private static String label(Declaration label, Record block) {
    String text = String.valueOf(label.get(block));
    return block instanceof Scaling ? text.replace("vertical_", "") : text;
  }

  private Record unwritten(Record parent, Record block, @Nullable TaskGroup group) {
    Record defaults = Defaults.of(BlockType.of(block), type);
    return switch (block) {
      case Restart _ when parent instanceof Task && group != null -> group.restart();
      case Resources resources when resources.cores() > 0 ->
          Copy.with((Resources) defaults, Resources::cpu, 0);
      case Check _ when parent instanceof Service service ->
          Copy.with(
              Copy.with((Check) defaults, Check::name, Check.defaultName(service.name())),
              Check::onUpdate,
              service.onUpdate());
      default -> defaults;
    };
  }

  /** Fields that a reader would derive from others, or that Nomad's requires. */
  private static boolean isAlwaysWritten(Record block, Declaration field) {
    return switch (block) {
      case TaskGroup _ -> field.name().equals("count");
      case Scaling scaling -> field.shape() == Shape.NUMBER && scaling.type().equals("horizontal");
      case Artifact artifact ->
          field.name().equals("destination") && artifact.mode().equals("file");
      default -> field.shape() == Shape.CHOICE && field.field().required();
    };
  }

  private boolean isThereAnyway(Declaration field, Record block) {
    return switch (block) {
      case Update _ -> !type.runsToCompletion();
      case Migrate _ -> type == JobType.SERVICE;
      case Reschedule _ -> !type.runsOnEveryNode();
      default -> field.shape() == Shape.BLOCK && !field.nullable();
    };
  }
}
