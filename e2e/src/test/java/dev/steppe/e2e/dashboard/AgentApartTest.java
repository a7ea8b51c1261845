package dev.steppe.e2e.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.Program;
import dev.steppe.e2e.harness.RolesApart;
import dev.steppe.e2e.harness.SecondLane;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The dashboard reaches a task through an agent that is a process of its own. */
@SecondLane
@Tag("browser")
class AgentApartTest {
  @Test
  void logsFilesATerminalARestartAndADrainWorkAndASilentNodeHoldsUpNoPage() {
    try (var browser = new Browser(Browser.find());
        var cluster = RolesApart.using(RolesApart.sharedConsul().address())) {
      cluster.withVariable("STEPPE_NODES_HEARTBEATTTL", "10m").startServer();
      Program agent = cluster.startAgent("apart");
      String script =
          "echo run >> local/runs; echo start number $(grep -c run local/runs); " + ShellJob.SLEEP;
      cluster
          .steppe("job", "run", cluster.jobFile(ShellJob.service("remote", 1, "", script)))
          .succeeds();
      Browser.Visit visit = browser.visit(cluster.address());

      visit.page.navigate("/ui/jobs/remote@default");
      visit.follow("app[0]");
      visit.sees("start number 1", "used of 512 MB reserved");
      visit.press("Restart");
      visit.sees("start number 2");

      visit.follow("Terminal");
      visit.press("Connect");
      visit.sees("Connected");
      visit.page.keyboard().type("echo typed-$((6*7)) > note; exit\n");
      visit.sees("exited with code 0");
      for (String link : List.of("remote.app[0]", "Files", "main/", "note")) {
        visit.follow(link);
      }
      visit.sees("typed-42");

      visit.page.navigate("/ui/nodes");
      visit.follow("apart");
      visit.sees("In use now");
      visit.page.getByLabel("Deadline from now").fill("1s");
      visit.press("Drain…");
      visit.sees("remote");
      visit.press("Drain this node");
      visit.sees("Drained", "complete", "The whole machine");

      agent.kill();
      visit.page.reload();
      visit.sees("What constraints see", "It cannot be measured now", "does not answer");
      visit.isAccessible();
      assertThat(visit.consoleErrors).isEmpty();
    }
  }
}
