package dev.steppe.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.jobspec.job.Copy;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each checker of the fault run is shown what it is there to notice, and what it must let pass. */
class CheckersTest {
  private static final Workload.Spec SPEC = new Workload.Spec(7, 1, 3, 10);

  private final Outages outages = new Outages();
  private final InvariantChecker history = new InvariantChecker(outages);
  private final ConsulChecker flaps = new ConsulChecker(history, outages);
  private final ConsistencyChecker writes = new ConsistencyChecker("steady");

  @Test
  void aLostWriteIsNoticed() {
    writes.acknowledged(new ConsistencyChecker.Write("write-1", 1, 10, at(0)));
    writes.checkStored(Map.of(1L, "write-1", 2L, "never acknowledged"));

    notices("was lost", () -> writes.checkStored(Map.of()));
    notices("was lost", () -> writes.checkStored(Map.of(1L, "write-2")));
    notices(
        "was lost",
        () -> writes.acknowledged(new ConsistencyChecker.Write("write-2", 1, 11, at(1))));
  }

  @ParameterizedTest
  @CsvSource({"0, 5, 10, missed", "6, 5, 9, is older than", "0, 9, 8, went back"})
  void aQueryThatMissesAChangeIsNoticed(int sent, long asked, long index, String complaint) {
    writes.acknowledged(new ConsistencyChecker.Write("write-1", 1, 10, at(5)));
    writes.answered(new ConsistencyChecker.Read(at(0), 5, 9, 0));
    writes.answered(new ConsistencyChecker.Read(at(6), 9, 10, 1));
    writes.checkReads();

    writes.answered(new ConsistencyChecker.Read(at(sent), asked, index, 0));

    notices(complaint, writes::checkReads);
  }

  @Test
  void aSlotThatIsFilledTwiceIsNoticed() {
    history.commit(List.of(running("a", "rolling", 0)));
    history.commit(List.of(running("b", "rolling", 0), stopped("a", "rolling", "running")));

    notices("filled twice", () -> history.commit(List.of(running("c", "rolling", 0))));
  }

  @Test
  void onlyOneInstanceOfANewReleaseMayShareASlot() {
    history.commit(List.of(running("a", "rolling", 0), ofVersion("b", "rolling", 2)));

    notices("filled twice", () -> history.commit(List.of(ofVersion("c", "rolling", 3))));
  }

  @Test
  void aServiceWithNoReleasesSharesNoSlot() {
    history.commit(List.of(running("a", "left", 0)));

    notices("filled twice", () -> history.commit(List.of(ofVersion("b", "left", 2))));
  }

  @Test
  void anOvercommittedNodeIsNoticed() {
    history.commit(
        IntStream.range(0, 4).mapToObj(slot -> running("a" + slot, "left", slot)).toList());

    notices("overcommitted", () -> history.commit(List.of(running("b", "steady", 0))));
  }

  @Test
  void aDoubledLaunchIsNoticed() {
    String child = "periodic/periodic-400";
    history.launched(child);

    notices("launched twice", () -> history.launched(child));
    notices("off the timetable", () -> history.launched("periodic/periodic-401"));
    notices("ran twice", () -> history.checkStarts(List.of(start("a", child), start("b", child))));
  }

  @Test
  void aRestartedOrReplacedTaskIsNoticed() {
    history.checkStarts(List.of(start("a", "steady"), start("b", "steady")));

    notices(
        "was restarted",
        () -> history.checkStarts(List.of(start("a", "steady"), start("a", "steady"))));
    notices("for no reason", () -> history.commit(List.of(stopped("a", "steady", "running"))));
    notices("for no reason", () -> history.commit(List.of(stopped("b", "left", "lost"))));
  }

  @Test
  void onlyALongOutageOfItsOwnAgentExcusesANodesLoss() {
    outages.left("node-0", at(0));
    outages.returned("node-0", at(13));
    outages.left("node-1", at(8));
    outages.returned("node-1", at(11));
    history.node("node-0", true, at(12));
    history.commit(List.of(stopped("a", "steady", "lost")));
    history.node("node-0", false, at(13));

    notices("its agent was there", () -> history.node("node-1", true, at(12)));
    notices("its agent was there", () -> history.node("node-2", true, at(12)));
    notices("its agent was there", () -> history.node("node-0", true, at(30)));
  }

  @ParameterizedTest
  @CsvSource({"FAILING, 11", "ABSENT, 11", "NOT_YET_PROBED, 30", "UNCHECKED, 30"})
  void aFlapIsNoticedUnlessConsulHasJustRestarted(ConsulChecker.Health health, int second) {
    history.commit(List.of(stopped("leaves", "left", "running")));
    outages.left(Outages.CONSUL, at(8));
    outages.returned(Outages.CONSUL, at(9));
    flaps.saw(
        at(0),
        Map.of("stays", ConsulChecker.Health.PASSING, "leaves", ConsulChecker.Health.PASSING));
    flaps.saw(
        at(10),
        Map.of("stays", ConsulChecker.Health.NOT_YET_PROBED, "new", ConsulChecker.Health.FAILING));
    flaps.checkUntil(at(10));

    flaps.saw(
        at(second), health == ConsulChecker.Health.ABSENT ? Map.of() : Map.of("stays", health));

    notices("stays flapped", () -> flaps.checkUntil(at(second)));
  }

  @Test
  void aNewInstanceMayBeWithoutItsCheckButMayNotLeave() {
    flaps.saw(at(0), Map.of("new", ConsulChecker.Health.PASSING));
    flaps.saw(at(1), Map.of("new", ConsulChecker.Health.UNCHECKED));
    flaps.checkUntil(at(1));

    flaps.saw(at(2), Map.of());

    notices("it was ABSENT", () -> flaps.checkUntil(at(2)));
  }

  @Test
  void eachWayOfNotHavingConvergedIsNoticed() {
    Set<AllocationSnapshot> one = Set.of(running("a", "steady", 0));
    var converged =
        new ServiceState(
            SPEC,
            1,
            "successful",
            one,
            one,
            List.of(1L, 1L),
            Map.of("a", 3),
            Map.of("a", "write-7"),
            Set.of("a"));
    assertThat(converged.differences()).isEmpty();

    Map.of(
            "instances",
            Copy.with(converged, ServiceState::wanted, new Workload.Spec(7, 2, 3, 10)),
            "allocations",
            Copy.with(converged, ServiceState::version, 2L),
            "deployment",
            Copy.with(converged, ServiceState::deployment, "running"),
            "event stream",
            Copy.with(converged, ServiceState::streamed, Set.of()),
            "blocking queries",
            Copy.with(converged, ServiceState::queried, List.of(1L, 0L)),
            "processes",
            Copy.with(converged, ServiceState::processes, Map.of("a", 3, "left over", 3)),
            "unwatched",
            Copy.with(converged, ServiceState::watched, Set.of()),
            "Consul",
            Copy.with(converged, ServiceState::registered, Map.of("a", "write-6")))
        .forEach((what, state) ->
            assertThat(state.differences()).anyMatch(found -> found.startsWith(what)));
  }

  private static void notices(String complaint, ThrowingCallable judgement) {
    assertThatThrownBy(judgement).isInstanceOf(Violation.class).hasMessageContaining(complaint);
  }

  private static AllocationSnapshot running(String id, String job, int slot) {
    return new AllocationSnapshot(id, job, 1, job + slot, "node-0", true, "running", at(0));
  }

  private static AllocationSnapshot ofVersion(String id, String job, int version) {
    return new AllocationSnapshot(id, job, version, job + 0, "node-0", true, "running", at(0));
  }

  private static AllocationSnapshot stopped(String id, String job, String status) {
    return new AllocationSnapshot(id, job, 1, job + 0, "node-0", false, status, at(5));
  }

  private static TaskStartLog.Start start(String allocation, String job) {
    return new TaskStartLog.Start(allocation, job, 0, 1);
  }

  private static Instant at(int second) {
    return Instant.ofEpochSecond(second);
  }
}
