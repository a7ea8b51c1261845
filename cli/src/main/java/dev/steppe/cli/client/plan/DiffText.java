package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.output.TextStyle;
import dev.steppe.wire.job.JobDiffView;
import java.util.List;

/** Prints the whole tree of differences between two jobs. */
public final class DiffText {
  private static final String UNCHANGED = "None";

  private final Screen screen;

  private DiffText(Screen screen) {
    this.screen = screen;
  }

  public static void print(Screen screen, JobDiffView job) {
    var text = new DiffText(screen);
    text.block(0, job.type(), "Job \"%s\"".formatted(job.id()), job.fields(), job.objects());
    for (JobDiffView.GroupDiffView group : job.taskGroups()) {
      text.block(
          1,
          group.type(),
          "Task Group \"%s\"".formatted(group.name()),
          group.fields(),
          group.objects());
      group
          .tasks()
          .forEach(task ->
              text.block(
                  2,
                  task.type(),
                  "Task \"%s\"".formatted(task.name()),
                  task.fields(),
                  task.objects()));
    }
  }

  private void block(
      int depth,
      String type,
      String title,
      List<JobDiffView.FieldDiffView> fields,
      List<JobDiffView.ObjectDiffView> objects) {
    if (type.equals(UNCHANGED)) {
      return;
    }
    screen.line("  ".repeat(depth), mark(type), title);
    fields.forEach(field -> field(depth + 1, field));
    objects.forEach(object ->
        block(depth + 1, object.type(), object.name(), object.fields(), object.objects()));
  }

  private void field(int depth, JobDiffView.FieldDiffView field) {
    String value =
        switch (field.type()) {
          case "Added" -> quote(field.after());
          case "Deleted", UNCHANGED -> quote(field.before());
          default -> quote(field.before()) + " => " + quote(field.after());
        };
    String notes =
        field.annotations().isEmpty() ? "" : "  (" + String.join(", ", field.annotations()) + ")";
    screen.line(
        "  ".repeat(depth),
        mark(field.type()),
        field.name(),
        ": ",
        value,
        new Span(TextStyle.NOTABLE, notes));
  }

  private static Span mark(String type) {
    return switch (type) {
      case "Added" -> new Span(TextStyle.GOOD, "+ ");
      case "Deleted" -> new Span(TextStyle.BAD, "- ");
      case UNCHANGED -> Span.of("  ");
      default -> new Span(TextStyle.NOTABLE, "~ ");
    };
  }

  private static String quote(String value) {
    return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
  }
}
