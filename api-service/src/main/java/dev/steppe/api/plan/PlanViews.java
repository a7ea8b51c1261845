package dev.steppe.api.plan;

import dev.steppe.api.evaluation.PlacementFailureViews;
import dev.steppe.api.job.DiffViews;
import dev.steppe.api.job.JobPlan;
import dev.steppe.api.job.JobViews;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.plan.ConsulEffect;
import dev.steppe.core.plan.Eviction;
import dev.steppe.core.plan.Footprint;
import dev.steppe.core.plan.GroupPlan;
import dev.steppe.core.plan.Plan;
import dev.steppe.core.plan.RolloutForecast;
import dev.steppe.core.plan.Step;
import dev.steppe.core.plan.Totals;
import dev.steppe.core.plan.Wave;
import dev.steppe.jobspec.job.Change;
import dev.steppe.jobspec.job.Job;
import dev.steppe.wire.allocation.ReasonView;
import dev.steppe.wire.evaluation.PlacementMetrics;
import dev.steppe.wire.json.WireNames;
import dev.steppe.wire.plan.Forecast;
import dev.steppe.wire.plan.GroupPlanView;
import dev.steppe.wire.plan.MaintenancePlan;
import dev.steppe.wire.plan.PlanResponse;
import dev.steppe.wire.plan.WaveView;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a plan into Nomad's shape, with Steppe's fields beside it. */
public final class PlanViews {

  private PlanViews() {}

  public static PlanResponse of(JobPlan planned, List<String> fileWarnings, boolean withDiff) {
    Plan plan = planned.plan();
    Job before = plan.before();
    List<PlanResponse.Notice> notices =
        Stream.concat(
                notices(plan),
                fileWarnings.stream().map(text -> new PlanResponse.Notice("job-file", text)))
            .toList();

    return new PlanResponse(
        withDiff
            ? DiffViews.planned(plan.diff(), byGroup(plan, group -> updates(group.totals())))
            : null,
        new PlanResponse.PlanAnnotations(
            byGroup(plan, group -> desired(group.totals())),
            plan.evictions().stream().map(PlanViews::preempted).toList()),
        failures(plan),
        planned.jobModifyIndex(),
        PlanText.of(plan, notices),
        plan.nextLaunch(),
        WireNames.of(plan.verdict()),
        planned.digest(),
        before == null ? null : JobViews.unstored(before),
        JobViews.unstored(plan.after()),
        byGroup(plan, PlanViews::group),
        forecast(plan.rollout()),
        plan.rollout().waves().stream().map(PlanViews::wave).toList(),
        plan.consul().stream().map(PlanViews::effect).toList(),
        notices);
  }

  static MaintenancePlan.JobEffectView effect(JobKey job, Plan plan) {
    return new MaintenancePlan.JobEffectView(
        job.namespace(),
        job.id(),
        plan.after().type().wireName(),
        WireNames.of(plan.verdict()),
        byGroup(plan, PlanViews::group),
        forecast(plan.rollout()),
        plan.rollout().waves().stream().map(PlanViews::wave).toList(),
        failures(plan),
        notices(plan).toList());
  }

  private static Stream<PlanResponse.Notice> notices(Plan plan) {
    return plan.warnings().stream()
        .map(it -> new PlanResponse.Notice(WireNames.of(it.kind()), it.message()));
  }

  private static <T> Map<String, T> byGroup(Plan plan, Function<GroupPlan, T> view) {
    Map<String, T> views = new LinkedHashMap<>();
    plan.groups().forEach(group -> views.put(group.name(), view.apply(group)));
    return views;
  }

  private static PlanResponse.DesiredUpdates desired(Totals totals) {
    return new PlanResponse.DesiredUpdates(
        totals.place(),
        totals.canary(),
        totals.destructive(),
        totals.inPlace(),
        totals.migrate(),
        totals.stop(),
        totals.ignore());
  }

  private static PlanResponse.PreemptedAllocation preempted(Eviction eviction) {
    return new PlanResponse.PreemptedAllocation(
        Objects.toString(eviction.allocation(), ""),
        eviction.name(),
        eviction.job().namespace(),
        eviction.job().id(),
        eviction.group(),
        eviction.node(),
        eviction.moves());
  }

  /** The totals under the names that Nomad's CLI prints and colours. */
  private static Map<String, Long> updates(Totals totals) {
    Map<String, Long> updates = new TreeMap<>();
    Map.of(
            "create", totals.place(),
            "canary", totals.canary(),
            "create/destroy update", totals.destructive(),
            "in-place update", totals.inPlace(),
            "migrate", totals.migrate(),
            "destroy", totals.stop(),
            "ignore", totals.ignore())
        .forEach((name, count) -> updates.put(name, (long) count));
    updates.values().removeIf(count -> count == 0);
    return updates;
  }

  static @Nullable Map<String, PlacementMetrics> failures(Plan plan) {
    Map<String, PlacementMetrics> failures = new TreeMap<>();
    for (GroupPlan group : plan.groups()) {
      GroupPlan.Shortfall shortfall = group.shortfall();
      if (shortfall != null) {
        failures.put(
            group.name(),
            PlacementFailureViews.metrics(shortfall.failure(), shortfall.instances()));
      }
    }
    return failures.isEmpty() ? null : failures;
  }

  private static GroupPlanView group(GroupPlan group) {
    GroupPlan.Shortfall shortfall = group.shortfall();
    return new GroupPlanView(
        group.totals().describe(),
        group.changes().stream().map(PlanViews::change).toList(),
        group.affected().stream().map(UUID::toString).toList(),
        forecast(group.rollout()),
        shortfall == null
            ? null
            : new GroupPlanView.ShortfallView(
                shortfall.wave(), shortfall.instances(), shortfall.describe()));
  }

  private static GroupPlanView.ChangeView change(Change change) {
    return new GroupPlanView.ChangeView(
        change.path(),
        WireNames.of(change.kind()),
        change.before(),
        change.after(),
        WireNames.of(change.effect()),
        change.describe());
  }

  private static Forecast forecast(RolloutForecast rollout) {
    Footprint extra = rollout.peakExtra();
    return new Forecast(
        rollout.waves().size(),
        rollout.stoppedSimulating(),
        rollout.healthyBefore(),
        rollout.lowestHealthy(),
        new Forecast.ExtraCapacity(
            extra.instances(), extra.cpuMhz(), extra.memoryMb(), extra.diskMb(), extra.describe()),
        rollout.leastTime().toNanos());
  }

  private static WaveView wave(Wave wave) {
    return new WaveView(
        wave.number(),
        WireNames.of(wave.kind()),
        wave.notBefore().toNanos(),
        wave.describe(),
        wave.steps().stream().map(PlanViews::step).toList());
  }

  private static WaveView.StepView step(Step step) {
    return new WaveView.StepView(
        WireNames.of(step.kind()),
        step.group(),
        step.name(),
        Objects.toString(step.allocation(), ""),
        step.node(),
        ReasonView.of(step.reason()),
        step.surge());
  }

  private static PlanResponse.ConsulEffectView effect(ConsulEffect effect) {
    return new PlanResponse.ConsulEffectView(
        WireNames.of(effect.kind()),
        effect.group(),
        effect.service(),
        effect.instances(),
        effect.details(),
        effect.describe());
  }
}
