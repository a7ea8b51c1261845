package dev.steppe.agent.template;

import dev.steppe.agent.driver.ExecResult;
import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.hook.TaskControl;
import dev.steppe.agent.supervision.RestartNeed;
import dev.steppe.jobspec.driver.Signal;
import dev.steppe.jobspec.job.Template;
import dev.steppe.jobspec.text.Durations;
import dev.steppe.jobspec.text.Names;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** Tells a task that its files have changed, as their {@code change_mode} says. */
record ChangeNotifier(String step, Launch launch, TaskControl control) {

  /** Asks for a turn to restart the task, or with no sources, takes that back. */
  void needsRestart(RestartNeed need) throws InterruptedException {
    control.needsRestart(step, need);
  }

  /** Sends the signals and runs the scripts. */
  void to(List<Template> changed) throws InterruptedException {
    for (Template template : changed) {
      launch.events().emit(TaskTemplates.EVENT, Names.quoted(template.destination()) + " changed");
    }
    Thread.sleep(splay(changed));
    Set<Signal> signals = new LinkedHashSet<>();
    withMode(changed, "signal")
        .forEach(template -> Signal.named(template.changeSignal()).ifPresent(signals::add));
    for (Signal signal : signals) {
      control.signal(signal);
    }
    runScripts(changed);
  }

  void runScripts(List<Template> templates) throws InterruptedException {
    for (Template template : withMode(templates, "script")) {
      run(Objects.requireNonNull(template.changeScript()));
    }
  }

  /** The script's output is left out of the event, since it may show what was rendered. */
  private void run(Template.ChangeScript script) throws InterruptedException {
    List<String> command =
        Stream.concat(Stream.of(script.command()), script.args().stream())
            .map(launch.environment()::interpolate)
            .toList();
    boolean succeeded = false;
    String outcome;
    try {
      Optional<ExecResult> ended = control.run(command, script.timeout());
      succeeded = ended.filter(completion -> completion.exitCode() == 0).isPresent();
      outcome =
          ended
              .map(completion -> "exited with " + completion.exitCode())
              .orElse("took longer than " + Durations.format(script.timeout()));
    } catch (StartException e) {
      outcome = "did not start: " + e.getMessage();
    }
    String message = "The change_script %s %s".formatted(Names.quoted(script.command()), outcome);
    if (!succeeded && script.failOnError()) {
      control.fail(message);
    } else {
      launch.events().emit(TaskTemplates.EVENT, message);
    }
  }

  static Duration splay(List<Template> changed) {
    long longest =
        changed.stream()
            .filter(template -> !template.changeMode().equals("noop"))
            .mapToLong(template -> template.splay().toMillis())
            .max()
            .orElse(0);
    return Duration.ofMillis(ThreadLocalRandom.current().nextLong(Math.max(1, longest)));
  }

  private static List<Template> withMode(List<Template> templates, String mode) {
    return templates.stream().filter(template -> template.changeMode().equals(mode)).toList();
  }
}
