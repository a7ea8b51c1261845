package dev.steppe.ui.plan;

import dev.steppe.core.cluster.Reason;
import dev.steppe.core.placement.PlacementFailure;
import dev.steppe.core.plan.ConsulEffect;
import dev.steppe.core.plan.Plan;
import dev.steppe.core.plan.RolloutForecast;
import dev.steppe.core.plan.Step;
import dev.steppe.core.plan.Warning;
import dev.steppe.core.plan.Wave;
import dev.steppe.jobspec.job.Change;
import dev.steppe.jobspec.text.Durations;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A plan as the dashboard shows it.
 *
 * @param verdict none, changes or stuck
 * @param availability whether the job stays up, or empty if nothing of it is up now
 */
public record PlanSummary(
    String verdict,
    String headline,
    String totals,
    String availability,
    boolean goesDown,
    String leastTime,
    String peakExtra,
    List<ChangeGroup> changes,
    HealthChart chart,
    List<WaveCard> waves,
    int wavesOmitted,
    List<Shortage> shortages,
    List<String> consul,
    List<String> warnings) {
  private static final int WAVES_SHOWN = 16;
  private static final int STEPS_NAMED = 3;
  private static final int NODES_SHOWN = 8;

  record StepChip(String kind, String verb, String name) {}

  record WaveCard(int number, String gate, List<StepChip> steps, String why) {}

  record Shortage(String summary, List<String> nodes) {}

  public static PlanSummary of(Plan plan) {
    RolloutForecast rollout = plan.rollout();
    List<Wave> shown = rollout.waves().stream().limit(WAVES_SHOWN).toList();
    Map<String, List<Change>> changes = new LinkedHashMap<>();
    if (plan.before() != null) {
      plan.groups().forEach(group -> changes.put(group.name(), group.changes()));
    }
    Set<String> explained = new HashSet<>();
    return new PlanSummary(
        verdict(plan),
        headline(plan),
        plan.totals().describe(),
        availability(rollout),
        rollout.healthyBefore() > 0 && rollout.lowestHealthy() == 0,
        Durations.format(rollout.leastTime()),
        rollout.peakExtra().describe(),
        ChangeGroup.of(changes),
        HealthChart.of(rollout.healthyBefore(), shown),
        shown.stream().map(wave -> card(wave, explained)).toList(),
        rollout.waves().size() - shown.size(),
        plan.groups().stream()
            .flatMap(group -> Stream.ofNullable(group.shortfall()))
            .map(shortfall -> new Shortage(shortfall.describe(), obstacles(shortfall.failure())))
            .toList(),
        plan.consul().stream().map(ConsulEffect::describe).toList(),
        plan.warnings().stream().map(Warning::message).toList());
  }

  /** What rules out each of the nearest nodes. */
  public static List<String> obstacles(PlacementFailure failure) {
    return failure.nodes().isEmpty()
        ? List.of(failure.summary())
        : failure.nodes().stream()
            .limit(NODES_SHOWN)
            .map(PlacementFailure.RuledOut::describe)
            .toList();
  }

  private static String verdict(Plan plan) {
    return switch (plan.verdict()) {
      case NO_CHANGE -> "none";
      case CHANGES -> "changes";
      case WOULD_NOT_COMPLETE -> "stuck";
    };
  }

  private static String headline(Plan plan) {
    return switch (plan.verdict()) {
      case NO_CHANGE -> "No changes";
      case CHANGES -> plan.after().id() + (plan.before() == null ? " is new" : " will change");
      case WOULD_NOT_COMPLETE -> plan.after().id() + " would not roll out completely";
    };
  }

  private static String availability(RolloutForecast rollout) {
    if (rollout.healthyBefore() == 0) {
      return "";
    }
    return rollout.lowestHealthy() == 0
        ? "Goes down: at some point no instance is healthy"
        : "Stays up: at least %d of %d healthy"
            .formatted(rollout.lowestHealthy(), rollout.healthyBefore());
  }

  private static WaveCard card(Wave wave, Set<String> explained) {
    String gate =
        switch (wave.kind()) {
          case CANARIES -> "canaries";
          case MANUAL_PROMOTION -> "once you promote";
          case AUTO_PROMOTION -> "promoted automatically";
          case BATCH -> "";
        };
    List<StepChip> steps =
        wave.steps().stream()
            .collect(
                Collectors.groupingBy(
                    step -> List.of(step.kind(), step.surge()),
                    LinkedHashMap::new,
                    Collectors.toList()))
            .values()
            .stream()
            .flatMap(PlanSummary::chips)
            .toList();
    String why =
        wave.steps().stream()
            .filter(step -> step.reason().kind() != Reason.Kind.PROMOTED)
            .map(step -> step.reason().kind().description())
            .filter(explained::add)
            .collect(Collectors.joining("; "));
    return new WaveCard(wave.number(), gate, steps, why);
  }

  /** A few steps of one kind are named, and more are counted. */
  private static Stream<StepChip> chips(List<Step> alike) {
    Step.Kind kind = alike.getFirst().kind();
    Stream<String> names =
        alike.size() > STEPS_NAMED
            ? Stream.of("× " + alike.size())
            : alike.stream()
                .map(step -> step.group() + step.name().substring(step.name().lastIndexOf('[')));
    String verb = alike.getFirst().surge() ? kind.verb() + " by surge" : kind.verb();
    return names.map(name -> new StepChip(kind.name().toLowerCase(Locale.ROOT), verb, name));
  }
}
