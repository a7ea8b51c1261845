package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.wire.job.JobDiffView;
import dev.steppe.wire.job.JobDiffView.ObjectDiffView;

/** Prints the whole tree of differences between two jobs. */
public final class DiffText {
  private static final String UNCHANGED = "None";

  private DiffText() {}

  public static void print(Screen screen, JobDiffView job) {
    String title = "Job \"%s\"".formatted(job.id());
    block(screen, "", new ObjectDiffView(job.type(), title, job.fields(), job.objects()));
    for (JobDiffView.GroupDiffView group : job.taskGroups()) {
      title = "Task Group \"%s\"".formatted(group.name());
      block(screen, "  ", new ObjectDiffView(group.type(), title, group.fields(), group.objects()));
      for (JobDiffView.TaskDiffView task : group.tasks()) {
        title = "Task \"%s\"".formatted(task.name());
        block(
            screen, "    ", new ObjectDiffView(task.type(), title, task.fields(), task.objects()));
      }
    }
  }

  private static void block(Screen screen, String indent, ObjectDiffView block) {
    if (!block.type().equals(UNCHANGED)) {
      screen.line(indent, mark(block.type()), block.name());
      block.fields().forEach(field -> field(screen, indent + "  ", field));
      block.objects().forEach(object -> block(screen, indent + "  ", object));
    }
  }

  private static void field(Screen screen, String indent, JobDiffView.FieldDiffView field) {
    String value =
        switch (field.type()) {
          case "Added" -> quote(field.after());
          case "Deleted", UNCHANGED -> quote(field.before());
          default -> quote(field.before()) + " => " + quote(field.after());
        };
    String notes =
        field.annotations().isEmpty() ? "" : "  (" + String.join(", ", field.annotations()) + ")";
    screen.line(indent, mark(field.type()), field.name(), ": ", value, Span.notable(notes));
  }

  private static Span mark(String type) {
    return switch (type) {
      case "Added" -> Span.good("+ ");
      case "Deleted" -> Span.bad("- ");
      case UNCHANGED -> Span.of("  ");
      default -> Span.notable("~ ");
    };
  }

  private static String quote(String value) {
    return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
  }
}
