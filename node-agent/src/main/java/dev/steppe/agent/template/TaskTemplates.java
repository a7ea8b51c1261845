package dev.steppe.agent.template;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.StartException;
import dev.steppe.jobspec.job.Restart;
import dev.steppe.jobspec.job.Template;
import dev.steppe.jobspec.template.Query;
import dev.steppe.jobspec.template.Rendering;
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
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private static final Duration RETRY = Duration.ofSeconds(5);
  private static final Duration IDLE = Duration.ofHours(1);
  private static final int MOST_NAMED = 5;

  private final Launch launch;
  private final TaskSources sources;
  private final Memory memory;
  private final List<TemplateFile> files = new ArrayList<>();
  private final Map<TemplateFile, String> lastSaid = new HashMap<>();

  TaskTemplates(Launch launch, TaskSources sources, Memory memory) throws StartException {
    this.launch = launch;
    this.sources = sources;
    this.memory = memory;
    for (Template block : launch.task().templates()) {
      files.add(new TemplateFile(block, launch));
    }
  }

  /** Returns once every file is there. */
  void renderBeforeStart() throws StartException, InterruptedException {
    long patienceEnds = System.nanoTime() + PATIENCE.toNanos();
    List<TemplateFile> due = new ArrayList<>(files);
    Restart restart = launch.task().restart();
    if (restart == null || !restart.renderTemplates()) {
      due.removeIf(file -> file.block().once() && wasRendered(file));
    }
    while (true) {
      boolean patient = patienceEnds - System.nanoTime() > 0;
      for (TemplateFile file : List.copyOf(due)) {
        if (makeReady(file, patient)) {
          due.remove(file);
        }
      }
      if (due.isEmpty()) {
        memory.told();
        memory.save();
        return;
      }
      sources.awaitNews(patient ? Duration.ofNanos(patienceEnds - System.nanoTime()) : IDLE);
    }
  }

  /** What the files with {@code env = true} set. A later one wins. */
  Map<String, String> variables(boolean running) throws StartException {
    Map<String, String> variables = new HashMap<>();
    for (TemplateFile file : files) {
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

  /** Renders on every change, until the task is restarted or the thread is interrupted. */
  void follow(Reaction reaction) throws InterruptedException {
    List<TemplateFile> live = files.stream().filter(file -> !file.block().once()).toList();
    while (true) {
      Set<Query> needed = new HashSet<>();
      Duration pause = IDLE;
      for (TemplateFile file : live) {
        Rendering rendering = file.render(sources);
        needed.addAll(rendering.queries());
        pause = Collections.min(List.of(pause, refresh(file, rendering)));
      }
      sources.keepOnly(needed);
      List<Template> changed = launch.task().templates().stream().filter(memory::isUntold).toList();
      if (!changed.isEmpty()) {
        // If the agent dies before the task is told, the next one tells it.
        memory.saveIfPossible();
        if (!reaction.to(changed)) {
          return;
        }
        memory.told();
        memory.saveIfPossible();
      }
      sources.awaitNews(pause);
    }
  }

  private boolean makeReady(TemplateFile file, boolean patient) throws StartException {
    Rendering rendering = file.render(sources);
    if (rendering instanceof Rendering.Done done) {
      memory.wrote(file, file.write(done));
      return true;
    }
    boolean mayResolve =
        patient && rendering instanceof Rendering.Waiting waiting && sources.isAsking(waiting);
    if (mayResolve) {
      return false;
    }
    if (wasRendered(file)) {
      say(file, "is kept as it was. " + obstacle(rendering));
      return true;
    }
    if (rendering instanceof Rendering.Failed failed) {
      throw file.failure(failed.problem());
    }
    say(file, "cannot be rendered yet. " + obstacle(rendering));
    return false;
  }

  /** Writes a changed result once it has settled. Gives the time until it needs another look. */
  private Duration refresh(TemplateFile file, Rendering rendering) {
    if (!(rendering instanceof Rendering.Done done)) {
      file.settling().reset();
      if (!(rendering instanceof Rendering.Waiting waiting) || sources.hasAnswered(waiting)) {
        say(file, "is kept as it was. " + obstacle(rendering));
      }
      return IDLE;
    }
    String digest = TemplateFile.digest(done);
    if (memory.holds(file, digest)) {
      file.settling().reset();
      lastSaid.remove(file);
      return IDLE;
    }
    Duration unsettled = file.settling().left(digest, System.nanoTime());
    if (unsettled.isPositive()) {
      return unsettled;
    }
    try {
      memory.wrote(file, file.write(done));
      file.settling().reset();
      lastSaid.remove(file);
      return IDLE;
    } catch (StartException e) {
      emit(file, e.getMessage() + ". The file is kept as it was");
      return RETRY;
    }
  }

  private boolean wasRendered(TemplateFile file) {
    return memory.knows(file) && file.exists();
  }

  private String obstacle(Rendering rendering) {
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
            + sources.trouble(waiting).map(trouble -> ". " + trouble).orElse("");
      }
    };
  }

  private void say(TemplateFile file, String state) {
    emit(file, file + " " + state);
  }

  private void emit(TemplateFile file, String message) {
    if (!message.equals(lastSaid.put(file, message))) {
      launch.events().emit(EVENT, message);
    }
  }
}
