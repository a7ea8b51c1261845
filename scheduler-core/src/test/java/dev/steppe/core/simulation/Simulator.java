package dev.steppe.core.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/** Runs seeded histories against a scheduler, and shrinks the first that breaks an invariant. */
public final class Simulator {

  /** A broken invariant, with a history that breaks it and from which no step can be dropped. */
  public record Failure(long seed, int originalLength, List<Step> history, Violation violation) {
    @Override
    public String toString() {
      StringBuilder text = new StringBuilder();
      text.append("Seed %d breaks %s%n".formatted(seed, violation.getMessage()));
      text.append("Shrunk from %d steps to %d:%n".formatted(originalLength, history.size()));
      history.forEach(step -> text.append("  %s%n".formatted(step)));
      return text.append("Run it again with: scripts/simulate 1 ").append(seed).toString();
    }
  }

  private static final int PROGRESS_EVERY = 10_000;

  private Simulator() {}

  /** Takes the number of histories and the first seed. Exits with 1 on a violation. */
  public static void main(String[] arguments) {
    long count = Long.parseLong(arguments[0]);
    long first = Long.parseLong(arguments[1]);
    for (long done = 0; done < count; done += PROGRESS_EVERY) {
      long batch = Math.min(PROGRESS_EVERY, count - done);
      Optional<Failure> failure = search(first + done, batch, Decider.REAL);
      if (failure.isPresent()) {
        System.out.println(failure.get());
        failure.get().violation().printStackTrace(System.out);
        System.exit(1);
      }
      System.out.printf("No violation in seeds %d to %d%n", first, first + done + batch - 1);
    }
  }

  /** The failure with the lowest seed. Histories are independent, so all cores share them. */
  public static Optional<Failure> search(long firstSeed, long count, Decider decider) {
    return LongStream.range(firstSeed, firstSeed + count)
        .parallel()
        .mapToObj(seed -> run(seed, decider))
        .flatMap(Optional::stream)
        .findFirst()
        .map(failure -> shrink(failure, decider));
  }

  private static Optional<Failure> run(long seed, Decider decider) {
    List<Step> history = Histories.of(seed);
    return Simulation.run(history, decider)
        .map(violation -> new Failure(seed, history.size(), history, violation));
  }

  private static Failure shrink(Failure failure, Decider decider) {
    Failure smallest = failure;
    for (int lengthBefore = -1; lengthBefore != smallest.history().size(); ) {
      lengthBefore = smallest.history().size();
      for (int index = lengthBefore - 1; index >= 0; index--) {
        List<Step> shorter = new ArrayList<>(smallest.history());
        shorter.remove(index);
        Violation violation = Simulation.run(shorter, decider).orElse(null);
        if (violation != null && violation.rule() == failure.violation().rule()) {
          smallest = new Failure(failure.seed(), failure.originalLength(), shorter, violation);
        }
      }
    }
    return smallest;
  }
}
