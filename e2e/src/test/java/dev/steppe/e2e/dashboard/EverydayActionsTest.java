package dev.steppe.e2e.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Drains, rebalancing and forced launches, each after its plan. */
class EverydayActionsTest extends AtTheDashboard {
  @Test
  void severalNodesAreDrainedAfterTheirPlanAndADeadlineIsChanged() {
    run(ShellJob.service("stayer", 1, "", ShellJob.SLEEP));
    visit.page.navigate("/ui/jobs/stayer@default");
    visit.sees("successful");
    visit.page.navigate("/ui/nodes");
    visit.page.getByLabel("Choose node-1").check();
    visit.page.getByLabel("Choose node-2").check();
    visit.page.getByLabel("Leave system jobs running").check();
    visit.page.getByLabel("Deadline").fill("soon");
    visit.press("Drain…");
    assertThat(visit.page.getByLabel("Deadline"))
        .hasAccessibleDescription(Pattern.compile("not a duration"));
    visit.isAccessible();

    visit.page.getByLabel("Deadline").fill("");
    visit.press("Drain…");
    visit.sees("1 would be left waiting", "stayer", "there is no deadline");
    visit.isAccessible();
    visit.press("Drain 2 nodes");
    visit.sees("draining", "ineligible");

    var placed = cluster.allocations("stayer", "running").getFirst();
    visit.follow(placed.nodeName());
    visit.sees("Draining:");
    visit.page.getByLabel("Deadline from now").fill("5h30m");
    visit.press("Change the deadline…");
    visit.sees("5h30m from now", "System jobs stay", "stayer");
    visit.press("Change the deadline");
    visit.sees("The rest are stopped in 5 h");
    visit.consoleErrors.removeIf(error -> error.contains("status of 400"));
  }
}
