package dev.steppe.core.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.JobKey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class ClaimTableTest {
  /** The first two have the same hash. */
  private static final List<JobKey> JOBS =
      List.of(new JobKey("default", "Aa"), new JobKey("default", "BB"), new JobKey("other", "Aa"));

  private final Random random = new Random(1);
  private final Map<UUID, Claim> model = new LinkedHashMap<>();

  @Test
  void itFindsWhatASearchOfEveryClaimFindsAndNoCopyChangesItsOriginal() {
    var table = new ClaimTable();
    for (int round = 0; round < 2_000; round++) {
      ClaimTable original = table;
      List<Claim> before = List.copyOf(model.values());
      table = original.copy();
      for (int step = random.nextInt(8); step > 0; step--) {
        change(table, new UUID(random.nextInt(2), random.nextInt(1 + round / 50)), round);
      }
      int number = random.nextInt(20);
      JobKey job = JOBS.get(number % JOBS.size());

      assertThat(original.all()).isEqualTo(before);
      assertThat(table.all()).isEqualTo(where(_ -> true));
      assertThat(table.isEmpty()).isEqualTo(model.isEmpty());
      assertThat(table.of(job)).isEqualTo(where(claim -> claim.job().equals(job)));
      assertThat(table.onPort(number))
          .containsExactlyInAnyOrderElementsOf(where(claim -> claim.ports().contains(number)));
      assertThat(table.onCore(number))
          .containsExactlyInAnyOrderElementsOf(where(claim -> claim.cores().contains(number)));
    }
  }

  /** Rounds of mostly adding take turns with rounds of mostly removing. */
  private void change(ClaimTable table, UUID allocation, int round) {
    Claim known = model.get(allocation);
    assertThat(table.get(allocation)).isEqualTo(known);
    if (random.nextInt(10) < (round / 100 % 2 == 0 ? 2 : 9)) {
      assertThat(table.remove(allocation)).isEqualTo(model.remove(allocation));
    } else {
      Claim claim = known != null && random.nextInt(8) > 0 ? known.stopped() : anyClaim(allocation);
      assertThat(table.put(claim)).isEqualTo(model.put(allocation, claim));
    }
  }

  private Claim anyClaim(UUID allocation) {
    var share = new Grant.TaskShare(100, anyNumbers(), 100, 0);
    List<Grant.BoundPort> ports =
        anyNumbers().stream().map(port -> new Grant.BoundPort("p" + port, "", port, 0)).toList();
    JobKey job = JOBS.get(random.nextInt(JOBS.size()));
    return new Claim(
        allocation, job, "web", new Grant(Map.of("web", share), 0, ports), false, List.of());
  }

  private List<Integer> anyNumbers() {
    return random.ints(random.nextInt(4), 0, 20).distinct().boxed().toList();
  }

  private List<Claim> where(Predicate<Claim> test) {
    return model.values().stream().filter(test).toList();
  }
}
