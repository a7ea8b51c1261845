package dev.steppe.cli.client.job;

import dev.steppe.cli.client.alloc.RunAction;
import dev.steppe.cli.client.plan.ApplyCommand;
import dev.steppe.cli.client.plan.DriftCommand;
import dev.steppe.cli.client.plan.PlanCommand;
import dev.steppe.cli.client.plan.ProposeCommand;
import dev.steppe.cli.client.plan.ShowCommand;
import dev.steppe.cli.client.plan.ValidateCommand;
import picocli.CommandLine.Command;

/** {@code steppe job}. */
@Command(
    name = "job",
    description = "Plan, run, inspect and stop jobs.",
    subcommands = {
      ValidateCommand.class,
      PlanCommand.class,
      ShowCommand.class,
      ApplyCommand.class,
      ProposeCommand.class,
      JobRun.class,
      JobStatus.class,
      JobStop.class,
      JobActions.Start.class,
      JobRestart.class,
      JobRebalance.class,
      DriftCommand.class,
      JobInspect.class,
      JobHistory.class,
      JobTagCommand.class,
      JobLists.Allocs.class,
      JobLists.Deployments.class,
      JobActions.Promote.class,
      JobScale.class,
      JobActions.Revert.class,
      JobActions.Redeploy.class,
      JobActions.Eval.class,
      JobDispatch.class,
      RunAction.class,
      JobActions.Periodic.class
    })
public final class JobCommandGroup {}
