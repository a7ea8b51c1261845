package dev.steppe.core.placement;

import static dev.steppe.core.placement.Machine.machine;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.jobspec.job.Job;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DevicePlacementTest {
  private final TestFleet fleet =
      new TestFleet(
          machine("a").gpu("big", "X 9", "16384 MiB").gpu("small", "X 1", "4096 MiB"),
          machine("b").upToDate());

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gpu          | device.attr.memory | >=           | 8 GiB    | big
          gpu          | device.attr.memory | <            | 4.3GB    | small
          gpu          | device.attr.memory | =            | 4 GiB    | small
          gpu          | device.attr.memory | >            | 1 MHz    |
          gpu          | device.attr.memory | >            | 1        |
          gpu          | device.attr.clock  | >            | 1 MHz    |
          gpu          | device.model       | regexp       | 1$       | small
          gpu          | device.ids         | set_contains | x,small  | small
          acme/gpu     | attr.kernel.name   | =            | linux    | big
          acme/gpu/X 1 | device.vendor      | =            | acme     | small
          other/gpu    | device.type        | =            | gpu      |
          """)
  void aBlockGetsADeviceThatMeetsItsNameAndConstraints(
      String name, String attribute, String operator, String value, String expected) {
    Job job =
        needing(
            "device '%s' {; constraint {; attribute = '${%s}'; operator = '%s'; value = '%s';};}"
                .formatted(name, attribute, operator, value));

    assertThat(fleet.run(job).stream().flatMap(each -> each.intent().grant().devices().stream()))
        .containsExactlyElementsOf(Stream.ofNullable(expected).toList());
  }

  @Test
  void aBlockThatTakesAnyLeavesAChoosyOneItsOnlyDevice() {
    Job job =
        needing(
            "device 'acme/gpu' {}; device 'gpu' {; constraint {; attribute = '${device.model}'; value = 'X 9';};}");

    assertThat(fleet.run(job).getFirst().intent().grant().devices())
        .containsExactlyInAnyOrder("big", "small");
  }

  @Test
  void anAffinityChoosesTheNodeAndTheDevice() {
    var two =
        new TestFleet(
            machine("a").gpu("small", "X 1", "4 GiB"),
            machine("b").gpu("small", "X 1", "4 GiB").gpu("big", "X 9", "16 GiB"));

    Allocation placed =
        two.run(
                needing(
                    "device 'gpu' {; affinity {; attribute = '${device.attr.memory}'; operator = '>'; value = '8 GiB';};}"))
            .getFirst();

    assertThat(placed.intent().grant().devices()).containsExactly("big");
  }

  @Test
  void aDeviceIsGivenOnceAndPassesOnOnlyAfterAnExit() {
    Job both = needing("device 'gpu' { count = 2 }");
    Allocation holder = fleet.run(both).getFirst();

    assertThat(fleet.failure(needing("device 'gpu' {}")).nodes())
        .extracting(PlacementFailure.RuledOut::describe)
        .containsExactly(
            "a: devices: gpu: needs 1, 0 free",
            "b: missing devices: needs 1 of \"gpu\", and the node has 0 that would do");
    assertThat(fleet.place(both, request -> request.replacing(holder)).intent().startAfter())
        .containsExactly(holder.id());
  }

  @Test
  void ofTwoDecisionsThatTookTheSameDeviceTheSecondIsNotCommitted() {
    Job job = needing("device 'gpu' {}");
    PlacementRequest request = fleet.request(job);
    Allocation late =
        TestFleet.allocation(request, (Placement.Placed) fleet.placer(job).place(request));

    fleet.run(job);

    assertThat(fleet.fleet().conflict(List.of(late))).contains("node a has given away device big");
  }

  private static Job needing(String devices) {
    return TestFleet.job(
        "ml",
        "",
        "",
        "resources {\n%s\n}".formatted(devices.replace(';', '\n').replace('\'', '"')));
  }
}
