package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Diagnosis;
import dev.steppe.core.cluster.Health.Verdict;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Problem;
import dev.steppe.core.problem.InstanceProblems;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Keeps the evidence at the moment of a verdict, before a revert or a replacement takes it away.
 */
final class Diagnoses {
  private static final int MAX_CAUSES = 5;

  private Diagnoses() {}

  /** The allocation's intent, with what is wrong with it now. */
  static Intent diagnosed(WorkingState state, Allocation allocation) {
    return diagnosed(state, allocation, new InstanceProblems(allocation).diagnose());
  }

  static Intent markedUnhealthy(WorkingState state, Allocation allocation) {
    return diagnosed(
        state,
        allocation,
        List.of(
            Problem.ofTask(
                Problem.Kind.UNHEALTHY, allocation, "", "An operator marked it unhealthy.")));
  }

  private static Intent diagnosed(
      WorkingState state, Allocation allocation, List<Problem> problems) {
    Intent intent = allocation.intent();
    return intent.withDiagnosis(new Diagnosis(state.now(), intent.version(), problems));
  }

  /**
   * Why the active deployment fails, one instance for each cause. Those still on trial are
   * diagnosed first.
   */
  static List<Problem> ofDeployment(WorkingState state, Collection<String> groups) {
    Predicate<Allocation> atFault =
        each -> state.inActiveDeployment(each) && groups.contains(each.group()) && !each.healthy();
    var evaluator = new HealthEvaluator(state);
    for (Allocation onTrial :
        state.allocations(
            atFault.and(each ->
                each.live()
                    && each.intent().health().verdict() == Verdict.PENDING
                    && !evaluator.isUp(each)))) {
      state.put(onTrial, diagnosed(state, onTrial));
    }
    Stream<Problem> ofInstances =
        state.allocations(atFault).stream()
            .sorted(Slots.IN_ORDER)
            .flatMap(each ->
                Stream.ofNullable(each.intent().diagnosis())
                    .filter(diagnosis -> diagnosis.version() == each.intent().version()))
            .flatMap(diagnosis -> diagnosis.problems().stream())
            .sorted(Comparator.comparing(Problem::kind));
    Set<String> known = new HashSet<>();
    return Stream.concat(
            ofInstances,
            state.earlierUnplaced().stream().filter(each -> groups.contains(each.group())))
        .filter(problem -> known.add(problem.cause()))
        .limit(MAX_CAUSES)
        .toList();
  }
}
