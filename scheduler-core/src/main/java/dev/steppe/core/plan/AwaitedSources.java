package dev.steppe.core.plan;

import dev.steppe.core.environment.Environment;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.Template;
import dev.steppe.jobspec.template.Rendering;
import dev.steppe.jobspec.template.TemplateQuery;
import dev.steppe.jobspec.template.TextTemplate;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Finds what a task would wait for at its start, as far as its job spells the paths out. */
public final class AwaitedSources {
  private static final Set<String> WAITING = Set.of("key", "nomadVar");

  private AwaitedSources() {}

  /**
   * The variables and keys that the task needs and that do not exist. Rendering finds them, so one
   * that is read only if it exists is not among them.
   *
   * @param answers JSON's null for what does not exist, and nothing for what is not known
   */
  public static Set<TemplateQuery> missing(
      Job job, String group, Task task, Function<TemplateQuery, Optional<JsonNode>> answers) {
    var known = new Foreseen(Environment.ofJob(job, group), answers);
    Set<TemplateQuery> awaited = new LinkedHashSet<>();
    task.secrets().stream()
        .filter(secret -> secret.provider().equals("nomad") && !secret.path().contains("${"))
        .forEach(secret -> awaited.add(TemplateQuery.of(secret, secret.path())));
    for (Template template : task.templates()) {
      TextTemplate text = TextTemplate.parse(template.data(), template);
      Set<String> literal =
          text.uses().stream()
              .filter(use -> WAITING.contains(use.function()))
              .flatMap(use -> use.argument().stream())
              .map(argument -> TemplateQuery.withoutOuterSlashes(argument.split("@", 2)[0]))
              .collect(Collectors.toSet());
      if (!literal.isEmpty() && text.render(known) instanceof Rendering.Waiting waiting) {
        waiting.missing().keySet().stream()
            .filter(query -> literal.contains(query.name()))
            .forEach(awaited::add);
      }
    }
    awaited.removeIf(query -> answers.apply(query).filter(JsonNode::isNull).isEmpty());
    return awaited;
  }
}
