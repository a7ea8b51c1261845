package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.output.TextStyle;
import dev.steppe.cli.client.rollout.PlacementFailures;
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

/** A plan put into words: what changes and why, in which order, and whether the job stays up. */
record PlanReport(Span headline, List<Section> sections) {
  private static final int WAVES_SHOWN = 12;

  record Section(String title, List<Line> lines) {}

  /** {@code note} stands beside the text; lines of {@code depth} 1 belong to the one before. */
  record Line(int depth, Span text, Span note) {
    static Line of(TextStyle style, String text) {
      return new Line(0, new Span(style, text), Span.of(""));
    }

    static Line under(TextStyle style, String text) {
      return new Line(1, new Span(style, text), Span.of(""));
    }
  }

  static PlanReport of(String job, PlanResponse plan, boolean verbose) {
    List<Section> sections =
        List.of(
            new Section("Changes", changes(plan)),
            new Section("Rollout", rollout(plan, verbose)),
            new Section("No room", shortfalls(plan, verbose)),
            new Section(
                "Consul",
                plan.consulEffects().stream()
                    .map(effect -> Line.of(TextStyle.PLAIN, effect.description()))
                    .toList()),
            new Section(
                "Warnings",
                plan.notices().stream()
                    .map(notice -> Line.of(TextStyle.NOTABLE, notice.message()))
                    .toList()));
    return new PlanReport(
        headline(job, plan),
        sections.stream().filter(section -> !section.lines().isEmpty()).toList());
  }

  static int exitCode(PlanResponse plan) {
    return switch (plan.verdict()) {
      case "no-change" -> 0;
      case "would-not-complete" -> 2;
      default -> 1;
    };
  }

  private static Span headline(String job, PlanResponse plan) {
    String subject = "Job \"%s\"".formatted(job);
    return switch (exitCode(plan)) {
      case 0 -> new Span(TextStyle.GOOD, subject + ": no changes.");
      case 2 -> new Span(TextStyle.BAD, subject + " would not roll out completely.");
      default ->
          new Span(
              TextStyle.HEADING, subject + (plan.before() == null ? " is new." : " will change."));
    };
  }

  private static List<Line> changes(PlanResponse plan) {
    if (plan.before() == null) {
      return List.of();
    }
    // A change to the job itself is listed under every group that it reaches; once is enough.
    Set<Line> ofJob = new LinkedHashSet<>();
    List<Line> ofGroups = new ArrayList<>();
    plan.groups()
        .forEach((name, group) -> {
          group.changes().stream()
              .filter(PlanReport::isOfJob)
              .forEach(change -> ofJob.add(change(0, change)));
          List<Line> own =
              group.changes().stream()
                  .filter(change -> !isOfJob(change))
                  .map(change -> change(1, change))
                  .toList();
          if (!own.isEmpty()) {
            ofGroups.add(Line.of(TextStyle.PLAIN, "group \"%s\"".formatted(name)));
            ofGroups.addAll(own);
          }
        });
    ofGroups.addAll(wholeGroups(plan));
    return Stream.concat(ofJob.stream(), ofGroups.stream()).toList();
  }

  /** The groups that come or go, which have no changed fields to show for it. */
  static List<Line> wholeGroups(PlanResponse plan) {
    List<Line> lines = new ArrayList<>();
    for (var group : Objects.requireNonNull(plan.diff()).taskGroups()) {
      switch (group.type()) {
        case "Added" ->
            lines.add(Line.of(TextStyle.GOOD, "+ group \"%s\"".formatted(group.name())));
        case "Deleted" ->
            lines.add(Line.of(TextStyle.BAD, "- group \"%s\"".formatted(group.name())));
        default -> {}
      }
    }
    return lines;
  }

  private static boolean isOfJob(GroupPlanView.ChangeView change) {
    return change.path().startsWith("job.");
  }

  private static Line change(int depth, GroupPlanView.ChangeView change) {
    Span text =
        switch (change.kind()) {
          case "added" -> new Span(TextStyle.GOOD, "+ " + change.description());
          case "deleted" -> new Span(TextStyle.BAD, "- " + change.description());
          default -> new Span(TextStyle.PLAIN, "~ " + change.description());
        };
    Span effect =
        switch (change.effect()) {
          case "replace" -> new Span(TextStyle.BAD, "forces replacement");
          case "health-gated" -> new Span(TextStyle.NOTABLE, "in place, in health-gated batches");
          case "in-place-if-fits" -> new Span(TextStyle.NOTABLE, "in place if the node still fits");
          case "in-place" -> new Span(TextStyle.QUIET, "in place");
          default -> new Span(TextStyle.QUIET, "restarts nothing");
        };
    return new Line(depth, text, effect);
  }

  private static List<Line> rollout(PlanResponse plan, boolean verbose) {
    List<Line> lines = new ArrayList<>();
    if (plan.nextPeriodicLaunch() != null) {
      lines.add(
          Line.of(
              TextStyle.PLAIN,
              "The next launch is at %s.".formatted(Phrases.time(plan.nextPeriodicLaunch()))));
    }
    if (plan.waves().isEmpty()) {
      return lines;
    }
    plan.groups()
        .forEach((name, group) ->
            lines.add(
                Line.of(TextStyle.PLAIN, "group \"%s\": %s".formatted(name, group.summary()))));
    lines.addAll(waves(plan, verbose));
    availability(plan.forecast()).ifPresent(lines::add);
    lines.add(Line.of(TextStyle.PLAIN, cost(plan)));
    return lines;
  }

  private static List<Line> waves(PlanResponse plan, boolean verbose) {
    List<Line> lines = new ArrayList<>();
    Set<String> explained = new HashSet<>();
    List<WaveView> shown =
        plan.waves().stream().limit(verbose ? Long.MAX_VALUE : WAVES_SHOWN).toList();
    for (WaveView wave : shown) {
      String reasons =
          wave.steps().stream()
              .map(WaveView.StepView::reason)
              // The wave itself says that it promotes, and the canaries' wave has named the fields.
              .filter(reason -> !reason.kind().equals("promoted"))
              .map(ReasonView::description)
              .filter(explained::add)
              .collect(Collectors.joining("; "));
      lines.add(
          new Line(
              1,
              Span.of(wave.number() + ". " + wave.description()),
              new Span(TextStyle.QUIET, reasons)));
    }
    Forecast forecast = plan.forecast();
    if (forecast.waves() > shown.size()) {
      lines.add(
          Line.under(
              TextStyle.QUIET,
              "and " + Phrases.count(forecast.waves() - shown.size(), "more wave")));
    }
    if (forecast.stoppedSimulating()) {
      lines.add(
          Line.under(
              TextStyle.NOTABLE,
              "The forecast stopped simulating here. The totals above are exact."));
    }
    return lines;
  }

  private static Optional<Line> availability(Forecast forecast) {
    if (forecast.healthyBefore() == 0) {
      return Optional.empty();
    }
    return Optional.of(
        forecast.lowestHealthy() == 0
            ? Line.of(TextStyle.BAD, "Goes down: at some point no instance is healthy.")
            : Line.of(
                TextStyle.GOOD,
                "Stays up: at least %d of %s healthy throughout%s."
                    .formatted(
                        forecast.lowestHealthy(),
                        Phrases.count(forecast.healthyBefore(), "instance"),
                        forecast.stoppedSimulating() ? " the simulated waves" : "")));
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

  private static List<Line> shortfalls(PlanResponse plan, boolean verbose) {
    List<Line> lines = new ArrayList<>();
    Objects.requireNonNullElse(plan.failedTgAllocs(), Map.<String, PlacementMetrics>of())
        .forEach((group, metrics) -> {
          String when =
              Optional.ofNullable(plan.groups().get(group))
                  .map(GroupPlanView::shortfall)
                  .map(shortfall -> " in wave " + shortfall.wave())
                  .orElse("");
          lines.add(
              Line.of(
                  TextStyle.BAD,
                  "group \"%s\": %s would find no node%s"
                      .formatted(
                          group,
                          Phrases.count(metrics.coalescedFailures() + 1L, "instance"),
                          when)));
          PlacementFailures.byNode(metrics, verbose)
              .forEach(line -> lines.add(Line.under(TextStyle.PLAIN, line)));
        });
    return lines;
  }

  void print(Screen screen) {
    screen.line(headline);
    for (Section section : sections) {
      screen.heading(section.title());
      for (Line line : section.lines()) {
        Span note = line.note();
        screen.line(
            "  ".repeat(line.depth() + 1),
            line.text(),
            new Span(note.style(), note.text().isEmpty() ? "" : "  (" + note.text() + ")"));
      }
    }
  }

  PlanReport without(String title) {
    return new PlanReport(
        headline, sections.stream().filter(section -> !section.title().equals(title)).toList());
  }
}
