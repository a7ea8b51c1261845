package dev.steppe.core.plan;

import dev.steppe.core.schedule.Command;
import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import dev.steppe.core.simulation.World;
import dev.steppe.jobspec.read.JobReader;
import java.util.List;
import java.util.Map;

/** Plans against a simulated cluster, without changing it. */
final class Forecasts {

  private Forecasts() {}

  static Plan plan(Scenario cluster, JobSpec spec) {
    return planned(cluster.world(), spec.id(), new Command.Submit(spec.toJob())).plan();
  }

  static Plan plan(Scenario cluster, Command command) {
    return planned(cluster.world(), cluster.state().key().id(), command).plan();
  }

  static PlanResult planned(World world, String job, Command command) {
    return Planner.plan(
        world.job(job).orElse(null), command, world.fleet(), world.context(), Map::of);
  }

  static Command submit(String jobFile) {
    return new Command.Submit(JobReader.read(jobFile));
  }

  static List<String> waves(Plan plan) {
    return plan.rollout().waves().stream().map(Wave::describe).toList();
  }

  static List<Step> steps(Plan plan) {
    return plan.rollout().waves().stream().flatMap(wave -> wave.steps().stream()).toList();
  }

  static List<String> warnings(Plan plan, Warning.Kind kind) {
    return plan.warnings().stream().filter(w -> w.kind() == kind).map(Warning::message).toList();
  }
}
