package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.rollout.PlacementFailureText;
import dev.steppe.client.JobHeader;
import dev.steppe.jobspec.text.Durations;
import dev.steppe.wire.allocation.ReasonView;
import dev.steppe.wire.evaluation.PlacementMetrics;
import dev.steppe.wire.plan.Forecast;
import dev.steppe.wire.plan.GroupPlanView;
import dev.steppe.wire.plan.PlanResponse;
import dev.steppe.wire.plan.WaveView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan put into words: what changes and why, in which order, and whether the job stays up. */
record PlanReport(Span headline, List<Section> sections) {
  private static final int WAVES_SHOWN = 12;
  private static final int NODES_SHOWN = 4;

  record Section(String title, List<Line> lines) {}

  /** {@code note} stands beside the text; lines of {@code depth} 1 belong to the one before. */
  record Line(int depth, Span text, Span note) {
    static Line of(Object text) {
      return new Line(0, Span.of(text), Span.of(""));
    }

    static Line under(Object text) {
      return new Line(1, Span.of(text), Span.of(""));
    }

    /** A line, and under it a text of any number of lines. */
    static Stream<Line> above(Line line, String text) {
      return Stream.concat(Stream.of(line), text.lines().map(Line::under));
    }

    /** Empty if there is no note. */
    String bracketedNote() {
      return note.text().isEmpty() ? "" : "  (" + note.text() + ")";
    }
  }

  PlanReport {
    sections = sections.stream().filter(section -> !section.lines().isEmpty()).toList();
  }

  static PlanReport of(String job, PlanResponse plan, boolean verbose) {
    Stream<Line> effects = plan.consulEffects().stream().map(one -> Line.of(one.description()));
    Stream<Line> warnings =
        plan.notices().stream().map(one -> Line.of(Span.notable(one.message())));
    Stream<Section> sections =
        Stream.of(
            new Section("Changes", changes(plan)),
            new Section("Rollout", rollout(plan, verbose)),
            new Section("No room", shortfalls(plan.groups(), plan.failedTgAllocs(), verbose)),
            new Section("Consul", effects.toList()),
            new Section("Warnings", warnings.toList()));
    return new PlanReport(headline(job, plan), sections.toList());
  }

  static int exitCode(String verdict) {
    return switch (verdict) {
      case "no-change" -> 0;
      case "would-not-complete" -> 2;
      default -> 1;
    };
  }

  private static Span headline(String job, PlanResponse plan) {
    String subject = "Job \"%s\"".formatted(job);
    return switch (exitCode(plan.verdict())) {
      case 0 -> Span.good(subject + ": no changes.");
      case 2 -> Span.bad(subject + " would not roll out completely.");
      default -> Span.heading(subject + (plan.before() == null ? " is new." : " will change."));
    };
  }

  private static List<Line> changes(PlanResponse plan) {
    if (plan.before() == null) {
      return List.of();
    }
    // A change to the job itself is listed under every group that it reaches; once is enough.
    Set<Line> ofJob = new LinkedHashSet<>();
    List<Line> ofGroups = new ArrayList<>();
    for (var group : plan.groups().entrySet()) {
      List<Line> own = new ArrayList<>();
      for (GroupPlanView.ChangeView change : group.getValue().changes()) {
        if (isOfJob(change)) {
          ofJob.add(change(0, change));
        } else {
          own.add(change(1, change));
        }
      }
      if (!own.isEmpty()) {
        ofGroups.add(Line.of("group \"%s\"".formatted(group.getKey())));
        ofGroups.addAll(own);
      }
    }
    ofGroups.addAll(wholeGroups(plan));
    return Stream.concat(ofJob.stream(), ofGroups.stream()).toList();
  }

  /** The groups that come or go, which have no changed fields to show for it. */
  static List<Line> wholeGroups(PlanResponse plan) {
    List<Line> lines = new ArrayList<>();
    for (var group : Objects.requireNonNull(plan.diff()).taskGroups()) {
      switch (group.type()) {
        case "Added" -> lines.add(Line.of(Span.good("+ group \"%s\"".formatted(group.name()))));
        case "Deleted" -> lines.add(Line.of(Span.bad("- group \"%s\"".formatted(group.name()))));
        default -> {}
      }
    }
    return lines;
  }

  static boolean isOfJob(GroupPlanView.ChangeView change) {
    return change.path().startsWith("job.");
  }

  private static Line change(int depth, GroupPlanView.ChangeView change) {
    Span text =
        switch (change.kind()) {
          case "added" -> Span.good("+ " + change.description());
          case "deleted" -> Span.bad("- " + change.description());
          default -> Span.of("~ " + change.description());
        };
    Span effect =
        switch (change.effect()) {
          case "replace" -> Span.bad("forces replacement");
          case "health-gated" -> Span.notable("in place, in health-gated batches");
          case "in-place-if-fits" -> Span.notable("in place if the node still fits");
          case "in-place" -> Span.quiet("in place");
          default -> Span.quiet("restarts nothing");
        };
    return new Line(depth, text, effect);
  }

  private static List<Line> rollout(PlanResponse plan, boolean verbose) {
    List<Line> lines = new ArrayList<>();
    JobHeader.Schedule schedule = JobHeader.of(plan.after()).periodic();
    if (schedule != null) {
      lines.add(Line.of("The schedule is %s.".formatted(schedule.describe())));
    }
    if (plan.nextPeriodicLaunch() != null) {
      lines.add(
          Line.of("The next launch is at %s.".formatted(Phrases.time(plan.nextPeriodicLaunch()))));
    }
    if (plan.waves().isEmpty()) {
      return lines;
    }
    plan.groups()
        .forEach((name, group) ->
            lines.add(Line.of("group \"%s\": %s".formatted(name, group.summary()))));
    lines.addAll(waves(plan.waves(), plan.forecast(), 0, verbose));
    if (plan.forecast().healthyBefore() > 0) {
      lines.add(Line.of(availability(plan.forecast())));
    }
    lines.add(Line.of(cost(plan)));
    return lines;
  }

  /** {@code deadline} is a drain's, in nanoseconds, if it is above zero. */
  static List<Line> waves(List<WaveView> waves, Forecast forecast, long deadline, boolean verbose) {
    List<Line> lines = new ArrayList<>();
    Set<String> explained = new HashSet<>();
    List<WaveView> shown = waves.stream().limit(verbose ? Long.MAX_VALUE : WAVES_SHOWN).toList();
    for (WaveView wave : shown) {
      String reasons =
          wave.steps().stream()
              .map(WaveView.StepView::reason)
              // The wave itself says that it promotes, and the canaries' wave has named the fields.
              .filter(reason -> !reason.kind().equals("promoted"))
              .map(ReasonView::description)
              .filter(explained::add)
              .collect(Collectors.joining("; "));
      String when = deadline > 0 && wave.notBefore() >= deadline ? "at the deadline, " : "";
      lines.add(
          new Line(
              1,
              Span.of(wave.number() + ". " + when + wave.description() + destinations(wave)),
              Span.quiet(reasons)));
    }
    if (forecast.waves() > shown.size()) {
      lines.add(
          Line.under(
              Span.quiet("and " + Phrases.count(forecast.waves() - shown.size(), "more wave"))));
    }
    if (forecast.stoppedSimulating()) {
      lines.add(
          Line.under(
              Span.notable("The forecast stopped simulating here. The totals above are exact.")));
    }
    return lines;
  }

  /** Where a wave moves instances to. */
  private static String destinations(WaveView wave) {
    List<String> nodes =
        wave.steps().stream()
            .filter(step ->
                step.kind().equals("migrate")
                    || (step.kind().equals("place")
                        && step.reason().kind().matches("node-(lost|disconnected)")))
            .map(WaveView.StepView::nodeName)
            .distinct()
            .toList();
    return nodes.isEmpty()
        ? ""
        : " -> "
            + (nodes.size() > NODES_SHOWN
                ? Phrases.count(nodes.size(), "node")
                : String.join(", ", nodes));
  }

  static Span availability(Forecast forecast) {
    if (forecast.lowestHealthy() == 0) {
      return Span.bad("Goes down: at some point no instance is healthy.");
    }
    String all = Phrases.count(forecast.healthyBefore(), "instance");
    String scope = forecast.stoppedSimulating() ? " the simulated waves" : "";
    return Span.good(
        "Stays up: at least %d of %s healthy throughout%s."
            .formatted(forecast.lowestHealthy(), all, scope));
  }

  private static String cost(PlanResponse plan) {
    Forecast forecast = plan.forecast();
    String time =
        forecast.leastTime() == 0
            ? ""
            : "Takes at least %s. "
                .formatted(Durations.format(Duration.ofNanos(forecast.leastTime())));
    return time + "Extra capacity at the peak: %s.".formatted(forecast.peakExtra().description());
  }

  static List<Line> shortfalls(
      Map<String, GroupPlanView> groups,
      @Nullable Map<String, PlacementMetrics> failures,
      boolean verbose) {
    List<Line> lines = new ArrayList<>();
    Objects.requireNonNullElse(failures, Map.<String, PlacementMetrics>of())
        .forEach((group, metrics) -> {
          String when =
              Optional.ofNullable(groups.get(group))
                  .map(GroupPlanView::shortfall)
                  .map(shortfall -> " in wave " + shortfall.wave())
                  .orElse("");
          String count = PlacementFailureText.instances(metrics);
          lines.add(
              Line.of(
                  Span.bad("group \"%s\": %s would find no node%s".formatted(group, count, when))));
          PlacementFailureText.byNode(metrics, verbose)
              .forEach(line -> lines.add(Line.under(line)));
        });
    return lines;
  }

  void print(Screen screen) {
    screen.line(headline);
    for (Section section : sections) {
      screen.heading(section.title());
      for (Line line : section.lines()) {
        Span note = new Span(line.note().style(), line.bracketedNote());
        screen.line("  ".repeat(line.depth() + 1), line.text(), note);
      }
    }
  }

  PlanReport without(String title) {
    return new PlanReport(
        headline, sections.stream().filter(section -> !section.title().equals(title)).toList());
  }
}
