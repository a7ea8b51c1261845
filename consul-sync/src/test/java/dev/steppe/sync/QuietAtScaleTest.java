package dev.steppe.sync;

import static dev.steppe.sync.Workload.check;
import static dev.steppe.sync.Workload.service;
import static dev.steppe.sync.Workload.task;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.service.ServiceInstance;
import dev.steppe.testing.ConsulUser;
import dev.steppe.testing.TestConsul;
import dev.steppe.testing.TestServices;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class QuietAtScaleTest {
  private static final int ALLOCATIONS = 50;
  private static final int PLAIN_SERVICES_EACH = 39;

  /**
   * Consul takes most of a minute over 2,000 registrations, so the agent starts with all but one of
   * each allocation's services in its configuration. The worker registers the rest.
   */
  @Test
  void withTwoThousandServicesTenRoundsWriteNothing() {
    try (var rig = new Rig(TestServices.sharedConsul())) {
      String group =
          IntStream.range(0, PLAIN_SERVICES_EACH)
                  .mapToObj(QuietAtScaleTest::plainService)
                  .collect(joining())
              + service("checked", check("ready", "/", "100000h", "on_update = 'ignore'"))
              + task("app", "");
      List<Workload> all =
          IntStream.range(0, ALLOCATIONS)
              .mapToObj(n -> rig.workload("job-" + n).submit(group))
              .toList();
      String preloaded =
          all.stream()
              .flatMap(workload -> workload.declared().stream())
              .filter(one -> one.checks().isEmpty())
              .map(QuietAtScaleTest::configuration)
              .collect(joining(",", "services = [", "]\n"));

      try (TestConsul consul = TestServices.newConsul(preloaded)) {
        var user = new ConsulUser(consul.address());
        Rig.eventually()
            .atMost(Duration.ofMinutes(5))
            .pollInterval(Duration.ofSeconds(1))
            .until(() ->
                user.get("/v1/catalog/node/" + consul.nodeName()).path("Services").size()
                    > ALLOCATIONS * PLAIN_SERVICES_EACH);
        rig.recorder.passTo(consul.address());
        rig.withWorker(Map.of());
        all.forEach(Workload::awaitHealthy);
        String rowsBefore = rig.rowVersions();

        rig.awaitRounds(10);

        assertThat(user.get("/v1/agent/services")).hasSize(2000);
        assertThat(rig.recorder.writesAbout("")).hasSize(ALLOCATIONS);
        assertThat(rig.rowVersions()).isEqualTo(rowsBefore);
        rig.stopWorker();
      }
    }
  }

  private static String plainService(int n) {
    return service(
        "plain-" + n, "tags = ['a', 'b']; meta { v = '1' }; enable_tag_override = " + (n % 2 == 0));
  }

  private static String configuration(ServiceInstance service) {
    return "{ id = '%s', name = '%s', address = '%s', port = %d, tags = ['a', 'b'], meta = { v = '1' }, enable_tag_override = %b }"
        .formatted(
            service.id(), service.name(), service.address(), service.port(), service.tagOverride())
        .replace('\'', '"');
  }
}
