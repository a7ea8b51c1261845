package dev.steppe.core.plan;

import dev.steppe.core.acl.Permissions;
import dev.steppe.core.acl.VariableCapability;
import dev.steppe.core.acl.WorkloadScope;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.core.environment.Environment;
import dev.steppe.core.placement.Fleet;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.Template;
import dev.steppe.jobspec.template.Rendering;
import dev.steppe.jobspec.template.Sources;
import dev.steppe.jobspec.template.TemplateQuery;
import dev.steppe.jobspec.template.TextTemplate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** Finds the running tasks whose templates would come out differently if a variable changed. */
public final class VariableReaders {

  /**
   * One template of one running task.
   *
   * @param effect its {@code change_mode}, or {@link #FAILS}
   * @param certain false if the result also depends on what only the node can read
   */
  public record Reader(Allocation allocation, String task, String effect, boolean certain) {}

  /** The template could not be rendered, so the task keeps the file that it has. */
  public static final String FAILS = "fails";

  private final String path;
  private final JsonNode next;
  private final Function<String, JsonNode> stored;
  private final Function<WorkloadScope, Permissions> rights;
  private final Map<Template, TextTemplate> parsed = new HashMap<>();

  /** Variables are given as the API serves them, and as JSON's null if they do not exist. */
  public VariableReaders(
      String path,
      JsonNode next,
      Function<String, JsonNode> stored,
      Function<WorkloadScope, Permissions> rights) {
    this.rights = rights;
    this.path = path;
    this.next = next;
    this.stored = stored;
  }

  /** False if no task of the job may read the variable. Older versions may have other tasks. */
  public boolean mayBeReadBy(Job job) {
    return path.equals("nomad/jobs")
        || (path + "/").startsWith("nomad/jobs/" + WorkloadScope.of(job, "", "").job() + "/")
        || job.groups().stream()
            .anyMatch(group ->
                group.tasks().stream()
                    .anyMatch(task -> readableBy(job, group.name(), task).test(path)));
  }

  public List<Reader> in(JobState state, Fleet fleet, Runnable checkpoint) {
    List<Reader> readers = new ArrayList<>();
    for (Allocation allocation : state.allocations().stream().filter(Allocation::live).toList()) {
      checkpoint.run();
      Job job = state.version(allocation.intent().version()).expanded();
      for (Task task : job.group(allocation.group()).orElseThrow().tasks()) {
        Predicate<String> readable = readableBy(job, allocation.group(), task);
        TaskState now = allocation.report().tasks().get(task.name());
        Node node = fleet.node(allocation.node()).orElse(null);
        if (node != null
            && readable.test(path)
            && now != null
            && now.phase() == TaskState.Phase.RUNNING) {
          Environment environment = Environment.ofTask(job, allocation, node, task);
          Sources before = known(environment, readable, stored);
          Sources after =
              known(environment, readable, name -> name.equals(path) ? next : stored.apply(name));
          task.templates().stream()
              .filter(template -> !template.once())
              .forEach(template ->
                  effectOn(allocation, task, template, before, after).ifPresent(readers::add));
        }
      }
    }
    return readers;
  }

  private Optional<Reader> effectOn(
      Allocation allocation, Task task, Template template, Sources before, Sources after) {
    var uncertain = new Reader(allocation, task.name(), template.changeMode(), false);
    if (template.data().isEmpty()) {
      return Optional.of(uncertain);
    }
    TextTemplate text =
        parsed.computeIfAbsent(template, _ -> TextTemplate.parse(template.data(), template));
    Rendering is = text.render(before);
    Rendering willBe = text.render(after);
    // What the node alone can read may decide whether the variable is reached at all.
    boolean mayRead =
        willBe.queries().stream()
                .anyMatch(query ->
                    query.kind() == TemplateQuery.Kind.VARIABLE && query.name().equals(path))
            || (willBe instanceof Rendering.Waiting
                && text.uses().stream()
                    .anyMatch(use ->
                        use.function().equals("nomadVar")
                            && use.argument().orElse(path).equals(path)));
    if (!mayRead || next.equals(stored.apply(path))) {
      return Optional.empty();
    }
    return switch (willBe) {
      case Rendering.Waiting _ -> Optional.of(uncertain);
      case Rendering.Failed _ -> Optional.of(new Reader(allocation, task.name(), FAILS, true));
      case Rendering.Done done ->
          Optional.of(new Reader(allocation, task.name(), template.changeMode(), true))
              .filter(_ -> !(is instanceof Rendering.Done old && old.text().equals(done.text())));
    };
  }

  private Predicate<String> readableBy(Job job, String group, Task task) {
    Permissions permissions = rights.apply(WorkloadScope.of(job, group, task.name()));
    return name -> permissions.allows(VariableCapability.READ, job.namespace(), name);
  }

  private static Sources known(
      Environment environment, Predicate<String> readable, Function<String, JsonNode> variables) {
    return new Foreseen(
        environment,
        query ->
            query.kind() == TemplateQuery.Kind.VARIABLE && readable.test(query.name())
                ? Optional.of(variables.apply(query.name()))
                : Optional.empty());
  }
}
