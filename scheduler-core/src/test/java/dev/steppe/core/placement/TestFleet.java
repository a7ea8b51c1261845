package dev.steppe.core.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.ServiceHealth;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.read.JobReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** A fleet that commits what is placed on it, each time through the check at commit. */
final class TestFleet {

  private Fleet fleet;
  private long lastId;

  TestFleet(Machine... machines) {
    fleet = Fleet.of(Arrays.stream(machines).map(Machine::node).toList(), List.of());
  }

  /** A job of one group and one task, with the given text inside each of the three. */
  static Job job(String id, String inJob, String inGroup, String inTask) {
    return JobReader.read(
        """
        job "%s" {
          %s
          group "web" {
            %s
            task "web" {
              driver = "raw_exec"
              config { command = "/bin/web" }
              %s
            }
          }
        }
        """
            .formatted(id, inJob, inGroup, inTask));
  }

  static Job job(String inGroup) {
    return job("shop", "", inGroup, "");
  }

  static Job needingMemory(String id, int memoryMb) {
    return job(id, "", "", "resources { memory = %d }".formatted(memoryMb));
  }

  static Allocation stopped(Allocation allocation) {
    return allocation.withIntent(allocation.intent().withDesired(Intent.Desired.STOP));
  }

  Fleet fleet() {
    return fleet;
  }

  Placer placer(Job job) {
    return new Placer(key(job), fleet);
  }

  PlacementRequest request(Job job) {
    return request(job, job.groups().getFirst());
  }

  /** Places every instance of the job in one decision, and gives the names of their nodes. */
  List<String> nodesFor(Job job) {
    return run(job).stream().map(this::nodeName).toList();
  }

  List<Allocation> run(Job job) {
    Placer placer = placer(job);
    List<Allocation> placed = new ArrayList<>();
    for (TaskGroup group : job.groups()) {
      for (int slot = 0; slot < group.count(); slot++) {
        PlacementRequest request = request(job, group);
        if (placer.place(request) instanceof Placement.Placed home) {
          placed.add(allocation(request, home));
        }
      }
    }
    commit(placed);
    return placed;
  }

  Allocation place(Job job, UnaryOperator<PlacementRequest> hints) {
    PlacementRequest request = hints.apply(request(job));
    Allocation placed = allocation(request, (Placement.Placed) placer(job).place(request));
    commit(
        request.predecessor() == null
            ? List.of(placed)
            : List.of(placed, stopped(request.predecessor())));
    return placed;
  }

  PlacementFailure failure(Job job) {
    return (PlacementFailure) placer(job).place(request(job));
  }

  void stop(Allocation allocation) {
    commit(List.of(stopped(allocation)));
  }

  void exit(Allocation allocation) {
    var ended = new Report(1, Report.Status.COMPLETE, 0, Map.of(), Map.of());
    commit(List.of(stopped(allocation).withReport(ended)));
  }

  void commit(List<Allocation> changed) {
    assertThat(fleet.conflict(changed)).isEmpty();
    fleet = fleet.apply(changed);
  }

  String nodeName(Allocation allocation) {
    return fleet.node(allocation.node()).orElseThrow().profile().name();
  }

  static Allocation allocation(PlacementRequest request, Placement.Placed home) {
    return new Allocation(
        request.allocation(),
        key(request.job()),
        request.group().name(),
        0,
        home.node(),
        Instant.EPOCH,
        null,
        Intent.run(0, Intent.Role.REGULAR, home.grant()).withStartAfter(home.startAfter()),
        Report.NONE,
        ServiceHealth.NONE);
  }

  private PlacementRequest request(Job job, TaskGroup group) {
    return PlacementRequest.of(new UUID(0, ++lastId), job, group);
  }

  private static JobKey key(Job job) {
    return new JobKey(job.namespace(), job.id());
  }
}
