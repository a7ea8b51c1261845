package dev.steppe.e2e.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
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

    visit.page.navigate("/ui/nodes");
    visit.page.getByLabel("Choose node-1").check();
    visit.page.getByLabel("Choose node-2").check();
    visit.press("Drain…");
    assertThat(visit.page.locator("#said")).containsText("is draining already");
    visit.follow(placed.nodeName());
    visit.sees("Draining:");

    var colleague = visit.page.context().newPage();
    colleague.navigate(visit.page.url());
    visit.press("Change the deadline…");
    visit.sees("1h from now");
    colleague.getByText("Cancel the drain").click();
    assertThat(colleague.locator("#said")).hasText("Done: Cancel the drain.");
    visit.press("Change the deadline");
    assertThat(visit.page.locator("#said")).containsText("finished or been cancelled");
    visit.consoleErrors.removeIf(error -> error.matches(".*status of 40[09].*"));
  }

  @Test
  void aJobIsRebalancedOntoANodeThatHasReturned() {
    String eligibility =
        "node/%s/eligibility".formatted(cluster.api().nodes().list().get().getFirst().id());
    put(eligibility, Map.of("Eligibility", "ineligible"));
    run(
        ShellJob.text(
            "lopsided",
            2,
            "update { min_healthy_time = \"100ms\" }\nspread { attribute = \"${node.unique.name}\" }",
            "",
            ShellJob.SLEEP));
    visit.page.navigate("/ui/jobs/lopsided@default");
    visit.sees("successful");
    put(eligibility, Map.of("Eligibility", "eligible"));

    visit.follow("Rebalance…");
    visit.sees("lopsided will change", "Stays up");
    visit.isAccessible();
    visit.press("Rebalance");

    eventually()
        .until(() ->
            cluster.allocations("lopsided", "running").stream()
                    .map(each -> each.nodeName())
                    .distinct()
                    .count()
                == 2);
  }

  @Test
  void aPeriodicJobIsLaunchedNowByThoseWhoMay() {
    run(
        ShellJob.text(
                "leap", 1, "type = \"batch\"\nperiodic { crons = [\"0 0 29 2 *\"] }", "", "true")
            .replaceAll("migrate .*", ""));
    visit.page.navigate("/ui/jobs/leap@default");
    visit.follow("Launch now…");
    visit.sees("leap/periodic-", "1 created");
    visit.isAccessible();
    // A launch is named after its second, and the plan must outlast that.
    long planned = Instant.now().getEpochSecond();
    eventually().until(() -> Instant.now().getEpochSecond() > planned);
    visit.press("Launch now");
    visit.seesStatus("succeeded");
    assertThat(cluster.api().jobs().list().get()).hasSize(2);

    visit.press("Sign out");
    visit.signIn(
        token(
            "onlooker", "namespace \"default\" { policy = \"read\" }\nnode { policy = \"read\" }"));
    for (var page :
        List.of(
            List.of("jobs/leap@default", "Next launch"),
            List.of("nodes", "node-1"),
            List.of("variables", "Variables"))) {
      visit.page.navigate("/ui/" + page.getFirst());
      visit.sees(page.getLast());
      assertThat(visit.page.locator("main"))
          .not()
          .containsText(Pattern.compile("Launch now|Drain|New variable"));
    }
  }
}
