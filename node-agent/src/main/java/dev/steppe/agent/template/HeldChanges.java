package dev.steppe.agent.template;

import dev.steppe.agent.supervision.RestartNeed;
import dev.steppe.jobspec.job.Template;
import dev.steppe.jobspec.template.Rendering;
import dev.steppe.jobspec.template.TemplateQuery;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The results that would restart a task, and so are not written until its turn comes. */
final class HeldChanges {

  private record Change(String digest, RestartNeed need) {}

  private final TaskSources sources;

  /** For each file, fingerprints of the answers that gave what the task runs with. */
  private final Map<TaskFile, Map<TemplateQuery, Integer>> answered = new HashMap<>();

  private final Map<TaskFile, Change> held = new LinkedHashMap<>();
  private @Nullable Map<TaskFile, Change> announced;

  HeldChanges(TaskSources sources) {
    this.sources = sources;
  }

  static boolean applyTo(Template block) {
    return block.changeMode().equals("restart");
  }

  /** The file is as this rendering would make it. */
  void isCurrent(TaskFile file, Rendering rendering) {
    answered.put(
        file,
        rendering.queries().stream()
            .collect(Collectors.toMap(query -> query, query -> sources.answer(query).hashCode())));
    drop(file);
  }

  void drop(TaskFile file) {
    held.remove(file);
  }

  /** Gives the names of what has changed. After an agent's restart, any source may have. */
  List<String> hold(TaskFile file, Rendering.Done rendering, String digest) {
    Map<TemplateQuery, Integer> before = answered.getOrDefault(file, Map.of());
    List<TemplateQuery> changed =
        rendering.queries().stream()
            .filter(query ->
                before.containsKey(query) && before.get(query) != sources.answer(query).hashCode())
            .toList();
    Collection<TemplateQuery> suspects = changed.isEmpty() ? rendering.queries() : changed;
    List<String> names =
        suspects.stream()
            .map(rendering.sources()::get)
            .sorted()
            .limit(TaskTemplates.MOST_NAMED)
            .toList();
    var need =
        new RestartNeed(
            names.isEmpty() ? List.of("template " + file) : names,
            suspects.stream()
                .flatMap(query -> sources.replacedEnds(query).stream())
                .min(Comparator.naturalOrder())
                .orElse(null));
    held.put(file, new Change(digest, need));
    return need.sources();
  }

  /** Asks for a turn, or takes that back, if anything differs from the last time. */
  void announce(ChangeNotifier notifier, boolean allAnswered) throws InterruptedException {
    // What an earlier agent asked for stands until every source has answered this one.
    if (held.equals(announced) || (announced == null && held.isEmpty() && !allAnswered)) {
      return;
    }
    if (announced != null && announced.isEmpty()) {
      Thread.sleep(ChangeNotifier.splay(held.keySet().stream().map(TaskFile::block).toList()));
    }
    announced = Map.copyOf(held);
    notifier.needsRestart(RestartNeed.all(held.values().stream().map(Change::need).toList()));
  }
}
