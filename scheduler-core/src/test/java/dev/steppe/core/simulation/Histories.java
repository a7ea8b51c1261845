package dev.steppe.core.simulation;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.steppe.core.simulation.Step.Befall.Fate;
import dev.steppe.core.simulation.Step.Order.Verb;
import dev.steppe.core.simulation.Step.Pass.Manner;
import dev.steppe.jobspec.job.JobType;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Draws a history from a seed. The same seed always gives the same history. */
final class Histories {

  private static final List<Integer> SECONDS = List.of(1, 5, 10, 11, 30, 30, 60, 120, 330, 700);

  private static final List<String> VALUES =
      List.of("", "x", "y", "z", Blueprint.SICK_IMAGE, Blueprint.CRASHING_IMAGE);

  private final SplittableRandom random;
  private final List<Blueprint> jobs = new ArrayList<>();
  private final List<Step> steps = new ArrayList<>();

  private Histories(long seed) {
    this.random = new SplittableRandom(seed);
  }

  static List<Step> of(long seed) {
    return new Histories(seed).draw();
  }

  private List<Step> draw() {
    for (int nodes = random.nextInt(1, 5); nodes > 0; nodes--) {
      steps.add(addNode());
    }
    if (random.nextBoolean()) {
      steps.add(new Step.SlowNodes(ofSeconds(random.nextInt(1, 40))));
    }
    jobs.add(Blueprint.draw("web", JobType.SERVICE, random));
    if (random.nextBoolean()) {
      jobs.add(Blueprint.draw("other", pick(List.of(JobType.values())), random));
    }
    if (random.nextInt(3) == 0) {
      steps.add(new Step.SetPreemption(true));
      // With three, a victim may have victims of its own.
      jobs.add(
          Blueprint.draw(
              "third", pick(List.of(JobType.SERVICE, JobType.SERVICE, JobType.BATCH)), random));
    }
    jobs.forEach(job -> steps.add(new Step.Submit(job)));
    steps.add(new Step.Pass(ofMinutes(1), Manner.STEADILY));
    for (int left = random.nextInt(15, 45); left > 0; left--) {
      steps.add(next());
    }
    return List.copyOf(steps);
  }

  private Step next() {
    int index = random.nextInt(3) == 0 ? random.nextInt(jobs.size() / 2, jobs.size()) : 0;
    String job = jobs.get(index).id();
    return switch (Integer.valueOf(random.nextInt(-12, 100))) {
      case Integer n when n < -4 -> new Step.Configure(job, pick(VALUES));
      case Integer n when n < 0 -> new Step.Order(job, pick(List.of(Verb.values())));
      case Integer n when n < 26 -> pass(Manner.STEADILY);
      case Integer n when n < 29 -> pass(Manner.IN_A_JUMP);
      case Integer n when n < 31 -> pass(Manner.WITH_SERVERS_DOWN);
      case Integer n when n < 48 -> edit(index);
      case Integer n when n < 52 -> new Step.Scale(job, random.nextInt(6));
      case Integer n when n < 58 -> new Step.Order(job, Verb.PROMOTE);
      case Integer n when n < 65 -> new Step.Order(job, pick(List.of(Verb.values())));
      case Integer n when n < 67 -> new Step.Revert(job, random.nextInt(8));
      case Integer n when n < 78 ->
          new Step.Befall(random.nextInt(12), pick(List.of(Fate.values())));
      case Integer n when n < 95 ->
          new Step.OnNode(random.nextInt(12), pick(List.of(Step.OnNode.Change.values())));
      case Integer n when n < 98 -> addNode();
      case Integer n when n < 99 -> new Step.SetPreemption(random.nextBoolean());
      default -> new Step.CollectGarbage();
    };
  }

  private Step edit(int index) {
    jobs.set(index, jobs.get(index).edit(random));
    return new Step.Submit(jobs.get(index));
  }

  private Step pass(Manner manner) {
    return new Step.Pass(ofSeconds(pick(SECONDS)), manner);
  }

  private Step addNode() {
    return new Step.AddNode(pick(List.of("dc1", "dc1", "dc2")), pick(List.of(500, 1000, 2000)));
  }

  private <T> T pick(List<T> values) {
    return values.get(random.nextInt(values.size()));
  }
}
