package dev.steppe.agent.template;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.StartException;
import dev.steppe.jobspec.job.Restart;
import dev.steppe.jobspec.job.Template;
import dev.steppe.jobspec.template.Rendering;
import dev.steppe.jobspec.template.TemplateQuery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The templates of one run of a task. One thread at a time uses it. */
final class TaskTemplates {
  static final String EVENT = "Template";

  /** How long a restart waits for fresh data before it goes ahead with the files that it has. */
  private static final Duration TIMEOUT = Duration.ofSeconds(3);

  private static final Duration RETRY = Duration.ofSeconds(5);
  private static final Duration IDLE = Duration.ofHours(1);
  static final int MOST_NAMED = 5;

  private final Launch launch;
  private final TaskSources sources;
  private final RenderState renderState;
  private final HeldChanges held;
  private final List<TaskFile> files;
  private final Map<TaskFile, String> lastEvent = new HashMap<>();
  private List<Template> scriptsAtStart = List.of();

  TaskTemplates(Launch launch, List<TaskFile> files, TaskSources sources, RenderState renderState) {
    this.launch = launch;
    this.sources = sources;
    this.renderState = renderState;
    this.held = new HeldChanges(sources);
    this.files = files;
  }

  /** Returns once every file is there. */
  void renderBeforeStart() throws StartException, InterruptedException {
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    List<TaskFile> due = new ArrayList<>(files);
    Restart restart = launch.task().restart();
    if (restart == null || !restart.renderTemplates()) {
      due.removeIf(file -> file.block().once() && wasRendered(file));
    }
    while (true) {
      boolean withinTimeout = deadline - System.nanoTime() > 0;
      for (TaskFile file : List.copyOf(due)) {
        if (makeReady(file, withinTimeout)) {
          due.remove(file);
        }
      }
      if (due.isEmpty()) {
        // Those that stay untold have their scripts run, by the next agent if need be.
        List<Template> blocks = files.stream().map(TaskFile::block).toList();
        renderState.told(blocks.stream().filter(block -> !block.runsScriptAtStart()).toList());
        scriptsAtStart = blocks.stream().filter(renderState::isUntold).toList();
        renderState.save();
        return;
      }
      sources.awaitChange(withinTimeout ? Duration.ofNanos(deadline - System.nanoTime()) : IDLE);
    }
  }

  /** What the files with {@code env = true} set. A later one wins. */
  Map<String, String> variables(boolean running) throws StartException {
    Map<String, String> variables = new HashMap<>();
    for (TaskFile file : files) {
      try {
        variables.putAll(file.variables());
      } catch (StartException e) {
        // A task may remove the file once it has started.
        if (!running) {
          throw e;
        }
      }
    }
    return variables;
  }

  /** Renders on every change, until the thread is interrupted. */
  void follow(ChangeNotifier notifier) throws InterruptedException {
    if (!scriptsAtStart.isEmpty()) {
      notifier.runScripts(scriptsAtStart);
      renderState.told(scriptsAtStart);
      renderState.saveIfPossible();
    }
    List<TaskFile> live = files.stream().filter(file -> !file.block().once()).toList();
    while (true) {
      Set<TemplateQuery> needed = new HashSet<>();
      Duration pause = IDLE;
      boolean allAnswered = true;
      for (TaskFile file : live) {
        Rendering rendering = file.render(sources);
        needed.addAll(rendering.queries());
        Duration next = refresh(file, rendering);
        pause = Collections.min(List.of(pause, next));
        allAnswered &=
            !HeldChanges.applyTo(file.block())
                || (rendering instanceof Rendering.Waiting waiting
                    ? sources.hasAnswered(waiting)
                    : next.equals(IDLE));
      }
      sources.keepOnly(needed);
      List<Template> changed =
          files.stream()
              .map(TaskFile::block)
              .filter(block -> renderState.isUntold(block) && !HeldChanges.applyTo(block))
              .toList();
      if (!changed.isEmpty()) {
        // If the agent dies before the task is told, the next one tells it.
        renderState.saveIfPossible();
        notifier.to(changed);
        renderState.told(changed);
        renderState.saveIfPossible();
      }
      held.announce(notifier, allAnswered);
      sources.awaitChange(pause);
    }
  }

  private boolean makeReady(TaskFile file, boolean withinTimeout) throws StartException {
    Rendering rendering = file.render(sources);
    if (rendering instanceof Rendering.Done done) {
      file.write(done);
      renderState.wrote(file, TemplateFile.digest(done));
      held.isCurrent(file, done);
      noteRendered(file);
      return true;
    }
    boolean mayResolve =
        withinTimeout
            && rendering instanceof Rendering.Waiting waiting
            && sources.isAsking(waiting);
    if (mayResolve) {
      return false;
    }
    if (wasRendered(file)) {
      noteLack(file, file + " is kept as it was. " + whyNotRendered(rendering));
      return true;
    }
    if (rendering instanceof Rendering.Failed failed) {
      throw file.failure(failed.problem());
    }
    noteLack(file, file + " cannot be rendered yet. " + whyNotRendered(rendering));
    return false;
  }

  /** Writes a changed result once it has settled. Gives the time until it needs another look. */
  private Duration refresh(TaskFile file, Rendering rendering) {
    if (!(rendering instanceof Rendering.Done done)) {
      file.debounce().reset();
      if (!(rendering instanceof Rendering.Waiting waiting) || sources.hasAnswered(waiting)) {
        held.drop(file);
        noteLack(file, file + " is kept as it was. " + whyNotRendered(rendering));
      }
      return IDLE;
    }
    String digest = TemplateFile.digest(done);
    // An agent of 0.1.0 may have written a file and died before it restarted the task.
    if (renderState.holds(file, digest)
        && !(HeldChanges.applyTo(file.block()) && renderState.isUntold(file.block()))) {
      held.isCurrent(file, done);
      file.debounce().reset();
      noteRendered(file);
      lastEvent.remove(file);
      return IDLE;
    }
    Duration unsettled = file.debounce().left(digest, System.nanoTime());
    if (unsettled.isPositive()) {
      return unsettled;
    }
    try {
      if (HeldChanges.applyTo(file.block())) {
        file.check(done);
        noteRendered(file);
        String message =
            "%s changes with %s, and the task waits for its turn to restart"
                .formatted(file, String.join(", ", held.hold(file, done, digest)));
        if (isNews(file, message)) {
          launch.events().emit(EVENT, message);
        }
        return IDLE;
      }
      file.write(done);
      renderState.wrote(file, TemplateFile.digest(done));
      file.debounce().reset();
      noteRendered(file);
      lastEvent.remove(file);
      return IDLE;
    } catch (StartException e) {
      held.drop(file);
      noteLack(file, e.getMessage() + ". The file is kept as it was");
      return RETRY;
    }
  }

  private boolean wasRendered(TaskFile file) {
    return renderState.knows(file) && file.exists();
  }

  private String whyNotRendered(Rendering rendering) {
    return switch (rendering) {
      case Rendering.Done _ -> "";
      case Rendering.Failed failed -> "It fails at " + failed.problem();
      case Rendering.Waiting waiting -> {
        Collection<String> missing = waiting.missing().values();
        yield "Missing: "
            + missing.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
            + (missing.size() > MOST_NAMED
                ? " and %d more".formatted(missing.size() - MOST_NAMED)
                : "")
            + sources.error(waiting).map(error -> ". " + error).orElse("");
      }
    };
  }

  private void noteLack(TaskFile file, String message) {

    if (isNews(file, message)) {
      launch.events().lacks(file.toString(), EVENT, message);
    }
  }

  private void noteRendered(TaskFile file) {
    launch.events().has(file.toString(), EVENT, file + " is rendered");
  }

  private boolean isNews(TaskFile file, String message) {
    return !message.equals(lastEvent.put(file, message));
  }
}
