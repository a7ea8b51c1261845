package dev.steppe.e2e.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Use against reservation, the map of nodes, and a job's timeline. */
class PicturesTest extends AtTheDashboard {
  @Test
  void anAllocationAndItsNodeShowWhatTheyUseAgainstWhatIsReserved() {
    run(ShellJob.service("idle", 1, "", ShellJob.SLEEP));
    var placed =
        eventually()
            .until(() -> cluster.allocations("idle", "running"), all -> all.size() == 1)
            .getFirst();

    visit.page.navigate("/ui/allocations/" + placed.id());
    visit.sees("used of 200 MHz reserved", "used of 512 MB reserved");
    assertThat(visit.page.locator(".usage strong").last()).hasText(Pattern.compile("[1-9]\\d* MB"));
    visit.isAccessible();
    visit.follow(placed.nodeName());
    visit.sees("used; 200 MHz of 4.0 GHz reserved", "used; 512 MB of 8.0 GB reserved");
    visit.isAccessible();
  }

  @Test
  void theMapNamesOnlyTheJobsThatTheViewerMayRead() {
    run(
        ShellJob.text("everywhere", 1, "type = \"system\"", "", ShellJob.SLEEP)
            .replaceAll("migrate .*", ""));
    run(ShellJob.service("single", 1, "", ShellJob.SLEEP));

    visit.page.navigate("/ui/nodes");
    visit.follow("Map");
    visit.sees("2 nodes", "everywhere 1.0 GB", "single 512 MB", "13% of 8.0 GB");
    visit.isAccessible();
    visit.follow("single");
    visit.sees("1 node,");
    visit.page.getByLabel("Resource").selectOption("CPU");
    visit.press("Filter");
    visit.sees("10% of 4.0 GHz");

    visit.press("Sign out");
    visit.signIn(token("map-reader", "node { policy = \"read\" }"));
    visit.page.navigate("/ui/map");
    visit.sees("jobs that you may not read 1.0 GB");
    assertThat(visit.page.content()).doesNotContain("everywhere", "single");
    visit.page.navigate("/ui/map?holding=single");
    visit.sees("No node matches");
  }

  @Test
  void aTimelineHasVersionsDeploymentsAndRestarts() {
    String crashOnce = "cd local; test -f ran || { touch ran; exit 1; }; " + ShellJob.SLEEP;
    run(ShellJob.service("eventful", 1, "", ShellJob.SLEEP));
    visit.page.navigate("/ui/jobs/eventful@default");
    visit.sees("successful", "Versions 1", "Restarts none");

    run(ShellJob.service("eventful", 1, "", crashOnce));

    visit.sees("Versions 2", "Deployments 2", "Restarts 1");
    assertThat(visit.page.locator(".timeline svg").first())
        .hasAccessibleName(Pattern.compile("Version 0 at .*Version 1 at "));
    visit.isAccessible();
    visit.page.getByLabel("Period").selectOption("7 days");
    assertThat(visit.page.locator(".axis span").first())
        .hasText(Pattern.compile("\\d+ [A-Z][a-z]+ UTC"));
  }
}
