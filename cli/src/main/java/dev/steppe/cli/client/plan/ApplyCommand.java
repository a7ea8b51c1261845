package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.rollout.FollowFlags;
import dev.steppe.client.ClientException;
import dev.steppe.core.cluster.JobKey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code steppe job apply}. */
@Command(
    name = "apply",
    description = "Carry out saved plans in order, or nothing if one no longer holds.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Every plan was applied, now or before.",
      "1:Error, a plan was refused, or a deployment did not succeed.",
      "2:Some instances wait for room.",
      "3:Of several plans, not all succeeded, and a job was changed. With 1 or 2, none was."
    })
public final class ApplyCommand extends ClientCommand {

  @Parameters(arity = "1..*", paramLabel = "PLAN", description = SavedPlan.PATHS)
  List<String> paths = new ArrayList<>();

  @Mixin FollowFlags follow = new FollowFlags();
  @Mixin PlanFormat format = new PlanFormat();

  @Override
  protected int run() {
    boolean text = format.chosen().equals("text");
    SavedPlan.Batch saved = SavedPlan.readAll(paths);
    requireDistinct(saved.plans());
    var applier = new PlanApplier(api, text ? screen : screen.onStandardError(), follow);
    List<ApplyResult> results =
        saved.several()
            ? applier.applyAll(saved.plans())
            : List.of(applier.apply(saved.plans().getFirst()));
    Optional<ApplyResult> failure =
        results.stream().filter(result -> !result.succeeded()).findFirst();
    if (saved.several() || !text) {
      format.print(
          screen,
          List.of(report(results)),
          saved.plans().stream().map(SavedPlan::namespace),
          Map.of("Jobs", results.stream().map(ApplyResult::json).toList()));
    } else if (failure.isPresent()
        && Set.of(ApplyResult.Kind.REFUSED, ApplyResult.Kind.UNKNOWN)
            .contains(failure.get().kind())) {
      throw new ClientException(failure.get().detail());
    }
    if (failure.isEmpty()) {
      return 0;
    }
    if (saved.several() && results.stream().anyMatch(ApplyResult::changedJob)) {
      return 3;
    }
    return failure.get().kind() == ApplyResult.Kind.WAITING ? 2 : 1;
  }

  private static void requireDistinct(List<SavedPlan> plans) {
    Set<JobKey> seen = new HashSet<>();
    for (SavedPlan plan : plans) {
      if (!seen.add(plan.key())) {
        throw new ClientException(
            "Job \"%s\" has more than one plan here, so nothing was applied.".formatted(plan.id()));
      }
    }
  }

  private static PlanReport report(List<ApplyResult> results) {
    String counts =
        results.stream()
            .collect(Collectors.groupingBy(ApplyResult::kind, TreeMap::new, Collectors.counting()))
            .entrySet()
            .stream()
            .map(each -> each.getValue() + " " + each.getKey().label)
            .collect(Collectors.joining(", ", "", "."));
    Span headline =
        results.stream().allMatch(ApplyResult::succeeded)
            ? Span.good("Done: " + counts)
            : Span.bad(
                (results.stream().anyMatch(ApplyResult::changedJob)
                        ? "Stopped part way: "
                        : "Nothing was applied: ")
                    + counts);
    return new PlanReport(
        headline,
        List.of(
            new PlanReport.Section("Jobs", results.stream().flatMap(ApplyResult::lines).toList())));
  }
}
