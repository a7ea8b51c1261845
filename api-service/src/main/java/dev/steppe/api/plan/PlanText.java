package dev.steppe.api.plan;

import dev.steppe.core.placement.PlacementFailure;
import dev.steppe.core.plan.ConsulEffect;
import dev.steppe.core.plan.GroupPlan;
import dev.steppe.core.plan.Plan;
import dev.steppe.core.plan.RolloutForecast;
import dev.steppe.core.plan.Step;
import dev.steppe.jobspec.text.Durations;
import dev.steppe.wire.plan.PlanResponse;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A plan as the text that Nomad's CLI prints from {@code Warnings}, which is all it shows of ours.
 */
final class PlanText {
  private static final int MAX_LINES_A_SECTION = 12;

  private record Cause(Step.Kind action, String group, String reason) {
    String describe(long instances) {
      return "%s (%d in \"%s\") because %s".formatted(action.verb(), instances, group, reason);
    }
  }

  private final List<String> sections = new ArrayList<>();

  private PlanText() {}

  static String of(Plan plan, List<PlanResponse.Notice> notices) {
    var text = new PlanText();
    if (plan.verdict() == Plan.Verdict.NO_CHANGE) {
      text.sections.add("Job \"%s\" has no changes.".formatted(plan.after().id()));
    }
    notices.forEach(notice -> text.sections.add(notice.message()));
    plan.groups().forEach(text::addShortfall);
    text.addRollout(plan.rollout());
    text.add("Reasons:", reasons(plan.rollout()));
    text.add("Consul:", plan.consul().stream().map(ConsulEffect::describe).toList());
    return String.join("\n\n", text.sections);
  }

  private void addShortfall(GroupPlan group) {
    GroupPlan.Shortfall shortfall = group.shortfall();
    if (shortfall != null) {
      String heading =
          "Group \"%s\" would not complete: %s".formatted(group.name(), shortfall.describe());
      List<String> nodes =
          shortfall.failure().nodes().stream().map(PlacementFailure.RuledOut::describe).toList();
      sections.add(section(heading, nodes));
    }
  }

  private void addRollout(RolloutForecast rollout) {
    if (rollout.waves().isEmpty()) {
      return;
    }
    sections.add(
        section(
                "Rollout:",
                rollout.waves().stream()
                    .map(wave -> "wave %d: %s".formatted(wave.number(), wave.describe()))
                    .toList())
            + "\n  healthy instances: %d now, never fewer than %d"
                .formatted(rollout.healthyBefore(), rollout.lowestHealthy())
            + "\n  peak extra capacity: "
            + rollout.peakExtra().describe()
            + "\n  takes at least "
            + Durations.format(rollout.leastTime()));
  }

  private static List<String> reasons(RolloutForecast rollout) {
    Map<Cause, Long> counts =
        rollout.waves().stream()
            .flatMap(wave -> wave.steps().stream())
            .collect(
                Collectors.groupingBy(
                    step -> new Cause(step.kind(), step.group(), step.reason().describe()),
                    LinkedHashMap::new,
                    Collectors.counting()));
    return counts.entrySet().stream()
        .map(entry -> entry.getKey().describe(entry.getValue()))
        .toList();
  }

  private void add(String heading, List<String> lines) {
    if (!lines.isEmpty()) {
      sections.add(section(heading, lines));
    }
  }

  private static String section(String heading, List<String> lines) {
    var text = new StringBuilder(heading);
    lines.stream().limit(MAX_LINES_A_SECTION).forEach(line -> text.append("\n  ").append(line));
    if (lines.size() > MAX_LINES_A_SECTION) {
      text.append("\n  and ").append(lines.size() - MAX_LINES_A_SECTION).append(" more");
    }
    return text.toString();
  }
}
