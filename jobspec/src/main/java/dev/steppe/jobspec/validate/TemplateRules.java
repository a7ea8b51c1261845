package dev.steppe.jobspec.validate;

import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.Template;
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
  private static final Set<String> OF_VAULT = Set.of("secret", "secrets", "pkiCert");
  private static final Pattern TASKS_OWN = Pattern.compile("/(alloc|local|secrets)/.*");

  private TemplateRules() {}

  static void check(Template template, BlockContext at) {
    at.errorIf(
        template.changeMode().equals("signal") && template.changeSignal().isEmpty(),
        "changeSignal",
        "is required when change_mode is signal");
    Template.ChangeScript script = template.changeScript();
    if (script != null && script.runOnFirstRender() && !template.runsScriptAtStart()) {
      at.warn("changeMode", "is not script, so run_on_first_render has no effect");
    }
    at.errorIf(isBackwards(template.waitFor()), "waitFor", "has a min that is longer than its max");
    try {
      List<TextTemplate.Use> uses = TextTemplate.parse(template.data(), template).uses();
      uses.stream()
          .filter(TemplateRules::isBeyondReach)
          .limit(MOST_FINDINGS)
          .forEach(use ->
              at.error(
                  "data",
                  "reads %s (%s), which is outside the allocation's folder"
                      .formatted(Names.quoted(use.argument().orElse("")), use.position().get())));
      uses.stream()
          .filter(use ->
              OF_VAULT.contains(use.function()) && at.within(Task.class).map(Task::vault).isEmpty())
          .findFirst()
          .ifPresent(use ->
              at.warn(
                  "data",
                  "reads from Vault (%s), and the task will fail there: it has no vault block"
                      .formatted(use.position().get())));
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

  private static boolean isBeyondReach(TextTemplate.Use use) {
    String path = use.argument().orElse("");
    return use.function().equals("file")
        && (path.startsWith("../..")
            || (path.startsWith("/") && !TASKS_OWN.matcher(path).matches()));
  }
}
