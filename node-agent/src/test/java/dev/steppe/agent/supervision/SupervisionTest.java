package dev.steppe.agent.supervision;

import static dev.steppe.agent.supervision.SupervisedAllocation.batch;
import static dev.steppe.agent.supervision.SupervisedAllocation.hook;
import static dev.steppe.agent.supervision.SupervisedAllocation.service;
import static dev.steppe.agent.supervision.SupervisedAllocation.task;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.agent.supervision.Supervision.Conditions;
import dev.steppe.agent.supervision.TaskProgress.Stage;
import dev.steppe.core.cluster.Report.Status;
import dev.steppe.wire.protocol.Assignment;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SupervisionTest {
  private static final String SERVICE = "service { name = 'web' };";

  @Test
  void aTaskWhoseTurnDoesNotComeRestartsWhenItsSecretExpires() {
    var run = service(task("t", ""));
    run.progress =
        run.progress.needsRestart(
            "t", new RestartNeed(List.of("login"), run.now.plusSeconds(60)), run.now);

    assertThat(run.step().pass(59).orders).containsExactly("0 START t");
    assertThat(run.progress.restarts().report().deadline()).isEqualTo(run.now.plusSeconds(1));
    assertThat(run.pass(1).under(new Conditions(true, false, true)).exit("t", 0).orders)
        .containsExactly("0 START t", "60 SIGNAL t", "60 START t");
  }

  @Test
  void aSecretThatHasExpiredAlreadyWaitsForItsTurn() {
    var run = service(task("t", "")).pass(60);
    run.progress =
        run.progress.needsRestart(
            "t", new RestartNeed(List.of("login"), run.now.minusSeconds(1)), run.now);

    assertThat(run.step().pass(3600).orders).containsExactly("0 START t");
  }

  @Test
  void aTaskThatWaitsForItsIntervalFailsOnceTheModeIsFail() {
    String policy = "restart {; attempts = 0; interval = '1h'; delay = '1s'; mode = '%s'; }";
    var web = service(task("t", policy.formatted("delay"))).exit("t", 1).pass(60);
    assertThat(web.progress.status()).isEqualTo(Status.PENDING);

    web.update(task("t", policy.formatted("fail")));

    assertThat(web.progress.status()).isEqualTo(Status.FAILED);
  }

  @Test
  void inDelayModeATaskStartsAgainWhenItsIntervalEndsWithFreshAttempts() {
    var web =
        service(
            task(
                "t",
                "restart {; attempts = 1; interval = '100s'; delay = '2s'; mode = 'delay'; }"));

    web.exit("t", 1).pass(10).exit("t", 1).pass(100).exit("t", 1).pass(10);

    assertThat(web.orders).containsExactly("0 START t", "2 START t", "100 START t", "112 START t");
  }

  @Test
  void exitCodeZeroFinishesABatchTaskAndIsAFailureOfAService() {
    String task = task("t", "restart { attempts = 0 }");

    assertThat(batch(task).exit("t", 0).progress.status()).isEqualTo(Status.COMPLETE);
    assertThat(service(task).exit("t", 0).progress.status()).isEqualTo(Status.FAILED);
  }

  @Test
  void theKillComesAtTheNewTimeoutEvenIfItIsEditedDuringTheStop() {
    var web = service(task("t", "kill_timeout = '10s'")).stop().pass(5);

    web.update(task("t", "kill_timeout = '60s'")).pass(100);

    assertThat(web.orders).containsExactly("0 START t", "0 SIGNAL t", "60 KILL t");
  }

  @Test
  void theDelayRunsFromDeregistration() {
    var web =
        service(SERVICE + task("t", "shutdown_delay = '10s'"))
            .assign(Assignment::registeredBy, List.of(""));

    web.stop().pass(3).assign(Assignment::registeredBy, List.of()).pass(12);

    assertThat(web.orders).containsExactly("0 START t", "13 SIGNAL t");
  }

  @Test
  void aRestartHonoursTheLongerOfTheGroupsAndTheTasksDelay() {
    var web = service("shutdown_delay = '10s';" + task("t", "shutdown_delay = '4s'"));

    web.restart("t").pass(11).exit("t", 130);

    assertThat(web.orders).containsExactly("0 START t", "10 SIGNAL t", "11 START t");
  }

  @Test
  void theWaitForDeregistrationIsBoundedAndAnOperatorMaySkipTheDelay() {
    var web =
        service(SERVICE + task("t", "shutdown_delay = '1h'"))
            .under(new Conditions(true, false, false));

    web.assign(Assignment::skipShutdownDelay, true).stop().pass(12);

    assertThat(web.orders).containsExactly("0 START t", "10 SIGNAL t");
  }

  @Test
  void theLeaderIsSignalledFirstSidecarsLastAndPoststopRunsAfterAll() {
    var web =
        service(
            hook("post", "poststop", false)
                + hook("side", "prestart", true)
                + task("other", "")
                + task("leader", "leader = true"));
    web.orders.clear();

    web.stop().pass(1).exit("leader", 0).pass(1).exit("other", 0).pass(1).exit("side", 0);

    assertThat(web.orders)
        .containsExactly("0 SIGNAL leader", "1 SIGNAL other", "2 SIGNAL side", "3 START post");
    assertThat(web.progress.status()).isEqualTo(Status.RUNNING);
    assertThat(web.exit("post", 0).progress.status()).isEqualTo(Status.COMPLETE);
  }

  @Test
  void aFailedPrestartTaskKeepsTheMainTaskFromStarting() {
    var web =
        service("restart { attempts = 0 };" + task("main", "") + hook("init", "prestart", false));

    web.exit("init", 1);

    assertThat(web.orders).containsExactly("0 START init");
    assertThat(web.progress.status()).isEqualTo(Status.FAILED);
  }

  @Test
  void anAllocationFailsOnlyOnceTheFailedTasksSiblingsHaveExited() {
    var web = service("restart { attempts = 0 };" + task("a", "") + task("b", "")).exit("a", 1);
    assertThat(web.progress.status()).isEqualTo(Status.RUNNING);

    assertThat(web.exit("b", 130).progress.status()).isEqualTo(Status.FAILED);
  }

  @Test
  void restartingEverythingRunsPrestartTasksAgainAfterTheMainTaskHasGone() {
    var web = service(task("main", "") + hook("init", "prestart", false)).exit("init", 0);
    web.orders.clear();

    web.restart("main", "init").pass(1).exit("main", 130).pass(1).exit("init", 0);

    assertThat(web.orders).containsExactly("0 SIGNAL main", "1 START init", "2 START main");
  }

  @Test
  void anAllocationStoppedBeforeItStartedRunsNothingAtAll() {
    var web = new SupervisedAllocation("service", task("t", "") + hook("post", "poststop", false));

    web.under(new Conditions(false, false, true)).stop().under(new Conditions(true, false, true));

    assertThat(web.orders).isEmpty();
    assertThat(web.progress.status()).isEqualTo(Status.COMPLETE);
  }

  @Test
  void aBatchTaskThatFinishesWhileItsAgentClosesIsNotRunAgain() {
    var work = batch(task("t", "shutdown_delay = '5s'")).under(new Conditions(true, true, true));

    assertThat(work.exit("t", 0).progress.status()).isEqualTo(Status.COMPLETE);
  }

  @Test
  void aTaskKilledByItsClosingAgentHasNotFailed() {
    var web = service(task("t", "shutdown_delay = '1h'; restart { attempts = 0 }"));

    web.under(new Conditions(true, true, true))
        .exit("t", 137)
        .under(new Conditions(true, false, true));

    assertThat(web.orders).containsExactly("0 START t", "0 START t");
  }

  @Test
  void workCutShortByARebootRunsAgainOnlyOnceAServerHasConfirmedIt() {
    var work = batch(task("t", "")).under(new Conditions(false, false, true));

    work.end("t", new Exit.Interrupted()).pass(100).under(new Conditions(true, false, true));

    assertThat(work.orders).containsExactly("0 START t", "100 START t");
  }

  @Property(tries = 200, seed = "4646")
  void noHistoryStartsATaskTwiceOrKeepsAStoppedAllocationAlive(@ForAll Random random) {
    List<String> names = List.of("init", "side", "a", "b", "after", "post");
    var run =
        new SupervisedAllocation(
            random.nextBoolean() ? "service" : "batch",
            "restart {; attempts = 3; delay = '2s'; };"
                + SERVICE
                + hook("init", "prestart", false)
                + hook("side", "prestart", true)
                + task("a", "leader = " + random.nextBoolean())
                + task("b", "shutdown_delay = '3s'")
                + hook("after", "poststart", random.nextBoolean())
                + hook("post", "poststop", false));
    Set<String> alive = new HashSet<>();

    for (int turn = 0; turn < 60; turn++) {
      disturb(run, names.get(random.nextInt(names.size())), alive, random);
      follow(run, alive);
    }
    run.under(new Conditions(true, false, false)).stop();
    for (int turn = 0; turn < 20; turn++) {
      follow(run.pass(30), alive);
      // Every task is deaf to its signal.
      for (String name : names) {
        boolean ends = name.equals("post") || run.stage(name) == Stage.KILLED;
        if (ends && alive.remove(name)) {
          follow(run.exit(name, 0), alive);
        }
      }
    }

    assertThat(alive).isEmpty();
    assertThat(run.progress.status().ended()).isTrue();
  }

  private static void disturb(
      SupervisedAllocation run, String task, Set<String> alive, Random random) {
    switch (random.nextInt(8)) {
      case 0, 1, 2 -> {
        if (alive.remove(task)) {
          run.end(
              task,
              random.nextInt(5) == 0
                  ? new Exit.Interrupted()
                  : new Exit.Code(random.nextInt(3) / 2, 0));
        }
      }
      case 3 -> run.restart(task);
      case 4 ->
          run.under(
              new Conditions(random.nextInt(5) > 0, random.nextInt(5) == 0, random.nextBoolean()));
      case 5 -> {
        run.progress = run.progress.unhealthy(task, "ready", "", run.now);
        run.step();
      }
      default -> run.pass(random.nextInt(12));
    }
  }

  private static void follow(SupervisedAllocation run, Set<String> alive) {
    for (String order : run.orders) {
      String task = order.substring(order.lastIndexOf(' ') + 1);
      assertThat(order.contains("START") ? alive.add(task) : alive.contains(task))
          .as(order)
          .isTrue();
    }
    run.orders.clear();
    assertThat(run.progress.hasProcesses()).isEqualTo(!alive.isEmpty());
  }

  @Test
  void maxRunDurationCountsPrestartTasksCompletesTheAllocationAndSkipsPoststop() {
    var run =
        batch(
            "max_run_duration = '60s';"
                + hook("before", "prestart", false)
                + task("t", "")
                + hook("after", "poststop", false));

    run.pass(20).exit("before", 0).pass(40).exit("t", 130);

    assertThat(run.orders).containsExactly("0 START before", "20 START t", "60 SIGNAL t");
    assertThat(run.progress.status()).isEqualTo(Status.COMPLETE);
  }

  @Test
  void maxRunDurationCanBeEditedAndAlsoEndsAPoststopTask() {
    String tasks = task("t", "") + hook("after", "poststop", false);
    var run = batch("max_run_duration = '60s';" + tasks).pass(50);

    run.update("max_run_duration = '100s';" + tasks).pass(30).exit("t", 0).pass(20);

    assertThat(run.orders).containsExactly("0 START t", "80 START after", "100 SIGNAL after");
  }
}
