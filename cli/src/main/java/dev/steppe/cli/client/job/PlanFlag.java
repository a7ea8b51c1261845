package dev.steppe.cli.client.job;

import dev.steppe.cli.client.plan.PlanFormat;
import dev.steppe.client.ClientException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Whether an operation is only planned. */
final class PlanFlag {
  @Option(
      names = "-plan",
      description = "Only show what would happen, with the exit codes of job plan.")
  boolean plan;

  @Mixin PlanFormat format = new PlanFormat();

  /**
   * {@code rival} is a flag that asks for something else, and {@code rivalGiven} whether it is set.
   */
  boolean isGiven(String rival, boolean rivalGiven) {
    if (plan && rivalGiven) {
      throw new ClientException("Give -plan or %s, not both.".formatted(rival));
    }
    if (!format.chosen().equals("text") && !plan) {
      throw new ClientException("-format and -json are for -plan.");
    }
    return plan;
  }
}
