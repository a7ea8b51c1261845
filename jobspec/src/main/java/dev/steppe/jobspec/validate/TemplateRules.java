package dev.steppe.jobspec.validate;

import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.Template;
import dev.steppe.jobspec.job.VariablePaths;
import dev.steppe.jobspec.template.TemplateException;
import dev.steppe.jobspec.template.TextTemplate;
import dev.steppe.jobspec.text.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rules about a template's text. Its positions count from the start of {@code data}. */
final class TemplateRules {
  private static final int MOST_FINDINGS = 5;
  private static final Pattern TASKS_OWN = Pattern.compile("/(alloc|local|secrets)/.*");

  private TemplateRules() {}

  static void check(Template template, BlockContext at) {
    at.errorIf(
        template.changeMode().equals("signal") && template.changeSignal().isEmpty(),
        "changeSignal",
        "is required when change_mode is signal");
    at.errorIf(isBackwards(template.waitFor()), "waitFor", "has a min that is longer than its max");
    try {
      TextTemplate.parse(template.data(), template).uses().stream()
          .filter(use -> isBeyondReach(use, at))
          .limit(MOST_FINDINGS)
          .forEach(use -> report(use, at));
    } catch (TemplateException e) {
      at.error("data", "has a mistake at " + e.getMessage());
    }
  }

  /** What to say of each function that Nomad has and Steppe lacks. */
  static List<String> refusals(Template template) {
    Set<String> named = new HashSet<>();
    try {
      return TextTemplate.parse(template.data(), template).uses().stream()
          .filter(use -> use.refusal().isPresent() && named.add(use.function()))
          .limit(MOST_FINDINGS)
          .map(use ->
              "uses the function %s (%s), which %s"
                  .formatted(
                      Names.quoted(use.function()),
                      use.position().get(),
                      use.refusal().orElseThrow()))
          .toList();
    } catch (TemplateException reportedByCheck) {
      return List.of();
    }
  }

  private static boolean isBackwards(Template.@Nullable Wait wait) {
    return wait != null
        && wait.min() != null
        && wait.max() != null
        && wait.max().isPositive()
        && wait.min().compareTo(wait.max()) > 0;
  }

  private static boolean isBeyondReach(TextTemplate.Use use, BlockContext at) {
    String argument = use.argument().orElse("");
    return switch (use.function()) {
      case "file" ->
          argument.startsWith("../..")
              || (argument.startsWith("/") && !TASKS_OWN.matcher(argument).matches());
      case "nomadVar", "nomadVarExists" ->
          !argument.isEmpty()
              && !readable(at).contains(argument.split("@", 2)[0].replaceAll("^/|/$", ""));
      default -> false;
    };
  }

  private static void report(TextTemplate.Use use, BlockContext at) {
    String reads =
        "reads %s (%s)".formatted(Names.quoted(use.argument().orElse("")), use.position().get());
    if (use.function().equals("file")) {
      at.error("data", reads + ", which is outside the allocation's folder");
    } else {
      at.warn(
          "data",
          "%s, and the task will fail there: it may read only the variables %s"
              .formatted(reads, String.join(", ", readable(at))));
    }
  }

  private static List<String> readable(BlockContext at) {
    return VariablePaths.readableBy(
        at.job(), at.group().name(), at.within(Task.class).map(Task::name).orElse(""));
  }
}
