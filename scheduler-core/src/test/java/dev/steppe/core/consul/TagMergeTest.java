package dev.steppe.core.consul;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.service.Placed;
import dev.steppe.core.service.ServiceInstance;
import dev.steppe.jobspec.job.TestJobs;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The tag merge against a model of Consul in which writes get lost and the catalog trails. */
class TagMergeTest {
  private static final ServiceInstance WEB =
      Placed.services(TestJobs.job("service", "enable_tag_override = true")).getFirst();

  private static final class Model {
    final Random random;
    final Set<String> outside = new HashSet<>();
    List<String> job = List.of("a");
    List<String> agent = job;
    List<String> catalog = job;
    Observation stored = Observation.NONE;
    int serial;

    Model(long seed) {
      random = new Random(seed);
    }

    /** The worker may die after storing its observation, and the catalog may not hear at once. */
    boolean round(boolean reliable) {
      var view =
          new AgentView(
              List.of(new HeldService(WEB.withTags(agent), List.of())),
              reliable || random.nextInt(5) > 0
                  ? new Catalog(true, Map.of(WEB.id(), catalog))
                  : Catalog.UNREADABLE,
              "",
              Placed.START);
      SyncStep step =
          SyncStep.decide(
              new DesiredServices(List.of(WEB.withTags(job)), List.of(), Map.of()), view, stored);
      stored = step.observation();
      if (!step.writes().isEmpty() && (reliable || random.nextBoolean())) {
        agent = ((Write.Register) step.writes().getFirst()).service().tags();
        catalog = reliable || random.nextBoolean() ? agent : catalog;
      }
      return step.writes().isEmpty();
    }

    void settle() {
      round(true);
      catalog = agent;
      round(true);
      assertThat(round(true)).as("nothing more is written").isTrue();
    }

    void editJob() {
      job = Stream.of("a", "b", "c", "d").filter(_ -> random.nextBoolean()).toList();
    }

    void editFromOutside() {
      List<String> tags = new ArrayList<>(agent);
      String victim = outside.stream().sorted().findFirst().orElse(null);
      if (victim != null && random.nextInt(3) == 0) {
        outside.remove(victim);
        tags.remove(victim);
      } else {
        tags.add("x" + serial++);
        outside.add(tags.getLast());
      }
      catalog = tags;
      agent = random.nextBoolean() ? tags : agent;
    }
  }

  @Property(tries = 300, seed = "4")
  void theResultIsAlwaysTheJobsTagsAndTheOutsidersWhateverIsLost(@ForAll long seed) {
    var model = new Model(seed);
    model.settle();
    for (int episode = 0; episode < 8; episode++) {
      if (model.random.nextBoolean()) {
        model.editFromOutside();
      }
      for (int edits = model.random.nextInt(4); edits > 0; edits--) {
        model.editJob();
        model.round(false);
      }
      model.settle();

      Set<String> expected = new HashSet<>(model.job);
      expected.addAll(model.outside);
      assertThat(model.catalog).containsExactlyInAnyOrderElementsOf(expected);
      assertThat(model.stored.entries().getFirst().outsideTags())
          .containsExactlyInAnyOrderElementsOf(model.outside);
    }
  }
}
