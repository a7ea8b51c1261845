package dev.steppe.e2e.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.steppe.e2e.harness.Waiting.eventually;

import com.microsoft.playwright.Locator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the dashboard says while something is wrong. */
class IncidentTest extends AtTheDashboard {
  private static final String SLEEP = "exec sleep 3600";
  private static final String QUICK = "update { min_healthy_time = \"100ms\" }\n";

  @TempDir Path folder;

  @Test
  void checksThatGoCriticalShowOnTheOverviewAndInEveryRow() throws IOException {
    run(job("shop", 3, QUICK + checked(), SLEEP));
    visit.page.navigate("/ui/jobs/shop@default");
    visit.sees("successful", "3 of 3");

    Files.createFile(folder.resolve("sick"));

    assertThat(rows().locator(".badge.critical")).hasCount(3);
    assertThat(rows().locator(".badge.healthy")).hasCount(0);
    visit.sees("db pool exhausted");
    visit.isAccessible();
    visit.page.navigate("/ui");
    visit.sees("failing check", "and 2 more", "db pool exhausted");
    assertThat(main()).not().containsText("Nothing needs attention");
    visit.isAccessible();
    visit.page.navigate("/ui/services");
    visit.sees("0 of 3");
    visit.isAccessible();
    visit.follow("shop");
    visit.sees("Started: ");
    assertThat(main()).not().containsText(Pattern.compile("[a-z]_[a-z]+:"));
  }

  @Test
  void oneCrashingInstanceOfManyIsListedFirstAndStaysNamedWhileItRuns() {
    String twice =
        "cd local; if test $NOMAD_ALLOC_INDEX = 10 && ! test -f 2; then touch $(ls | wc -l | tr 01 12); echo out of luck >&2; exit 3; fi; "
            + SLEEP;
    run(
        job(
            "fleet",
            12,
            "update { max_parallel = 0 }\nrestart {\nattempts = 9\ndelay = \"100ms\"\n}",
            twice));
    run(job("calm", 1, QUICK, SLEEP));
    eventually()
        .untilAsserted(() ->
            Assertions.assertThat(cluster.allocations("fleet", "running"))
                .anyMatch(each -> each.taskStates().get("main").restarts() == 2));

    visit.page.navigate("/ui");
    visit.sees("crash loop", "exited with code 3");
    assertThat(main().locator(".output")).hasText("stderr: out of luck");
    visit.follow("fleet.app[10]");
    visit.seesStatus("running");
    visit.sees("keeps failing");
    visit.isAccessible();

    visit.page.navigate("/ui/jobs");
    assertThat(main().locator("tbody tr").first()).containsText("fleet");
    visit.follow("fleet");
    visit.sees("12 of 12");
    assertThat(rows().first()).containsText("app[10]");
    filter("Show", "with problems");
    assertThat(rows()).hasCount(1);
    visit.page.getByLabel("Order").selectOption("instance");
    filter("Show", "current");
    assertThat(rows().first()).containsText("app[0]");
    visit.page.getByLabel("Instance, ID or node").fill("[11]");
    visit.press("Filter");
    assertThat(rows()).hasCount(1);

    visit.page.setViewportSize(360, 740);
    visit.page.navigate("/ui/jobs/fleet@default");
    Locator cause = rows().first().locator(".problem");
    assertThat(cause).containsText("exited with code 3");
    eventually()
        .pollInSameThread()
        .until(cause::boundingBox, box -> box != null && box.x + box.width <= 360);
  }

  @Test
  void eachUnplacedJobHasItsOwnCause() {
    run(job("picky", 1, "constraint {\nattribute = \"${meta.rack}\"\nvalue = \"r9\"\n}", SLEEP));
    run(job("abroad", 1, "", SLEEP).replace("group ", "datacenters = [\"mars\"]\ngroup "));
    run(job("greedy", 1, "", SLEEP).replace("memory = 16", "memory = 900000"));

    visit.page.navigate("/ui");

    Map.of(
            "picky",
            "${meta.rack} = r9",
            "abroad",
            "datacenters = [mars]",
            "greedy",
            "run out of: memory")
        .forEach((job, cause) ->
            assertThat(main().locator(".concerns li", new Locator.LocatorOptions().setHasText(job)))
                .containsText(cause));
  }

  @Test
  void aServiceWhoseOnlyTaskHasDiedIsStillListedAndCounted() throws IOException {
    String group =
        QUICK
            + "restart { attempts = 0 }\nreschedule {\nattempts = 0\nunlimited = false\n}\nservice {\nname = \"lonely\"\nprovider = \"nomad\"\n}";
    run(
        job(
            "lonely",
            1,
            group,
            "until test -f %s/die; do sleep 0.1; done; exit 1".formatted(folder)));
    visit.page.navigate("/ui/services");
    visit.sees("1 of 1");

    Files.createFile(folder.resolve("die"));

    visit.sees("0 of 1", "critical");
    visit.follow("lonely");
    visit.sees("None is running");
  }

  @Test
  void aDrainThatCannotFinishSaysWhatItWaitsForAndCountsOnlyWhatMustLeave() {
    run(job("pinned", 2, QUICK + "constraint { distinct_hosts = true }", SLEEP));
    run(job("agent", 1, "", SLEEP).replace("group ", "type = \"system\"\ngroup "));
    eventually()
        .until(() ->
            cluster.allocations("pinned", "running").size() == 2
                && cluster.allocations("agent", "running").size() == 2);
    var node = cluster.api().nodes().list().get().getLast();

    put(
        "node/%s/drain".formatted(node.id()),
        Map.of("DrainSpec", Map.of("Deadline", 0, "IgnoreSystemJobs", true)));

    visit.page.navigate("/ui/nodes");
    assertThat(main().locator("tbody tr").first()).containsText("draining");
    visit.isAccessible();
    visit.follow(node.name());
    visit.sees("0 of 1 allocations have left", "no node has room");
    visit.isAccessible();
    visit.page.navigate("/ui");
    visit.sees(
        "stalled",
        "The drain of node \"%s\" cannot go on".formatted(node.name()),
        "distinct_hosts");
  }

  @Test
  void aReleaseThatFailsItsCheckShowsTheCheckAfterTheRevertAndBlamesNoField() throws IOException {
    String update = "update {\nauto_revert = true\nmin_healthy_time = \"100ms\"\n%s\n}\n";
    run(job("api", 1, update.formatted(""), SLEEP));
    visit.page.navigate("/ui/jobs/api@default");
    visit.sees("successful");
    Files.createFile(folder.resolve("sick"));

    run(
        job(
                "api",
                1,
                update.formatted("healthy_deadline = \"12s\"\nprogress_deadline = \"0s\"")
                    + checked(),
                SLEEP)
            .replace("config {", "env { HARMLESS = 1 }\nconfig {"));

    visit.sees("Rolled back to version 0", "db pool exhausted");
    visit.follow("version 1");
    visit.sees("failing check", "db pool exhausted");
    visit.isAccessible();
    visit.follow("api.app[0]");
    visit.sees("db pool exhausted", "its release failed, and the job was rolled back");
  }

  @Test
  void aTokenThatMayNotLookIsToldSoAndNotThatAllIsWell() {
    run(job("greedy", 1, "", SLEEP).replace("memory = 16", "memory = 900000"));
    put("var/shop/keys", Map.of("Items", Map.of("key", "s3cret")));
    visit.press("Sign out");

    visit.signIn(token("lister", "namespace \"default\" { capabilities = [\"list-jobs\"] }"));
    visit.sees("Your token may not read jobs", "greedy");
    assertThat(main()).not().containsText("Nothing needs attention");
    visit.press("Sign out");

    visit.signIn(token("nodes", "node { policy = \"read\" }"));
    for (String page : List.of("", "/jobs", "/services", "/variables")) {
      visit.page.navigate("/ui" + page);
      visit.sees("Your token may not");
      assertThat(main()).not().containsText(" yet");
    }
    search("greedy");
    visit.sees("Nothing that you may see");
  }

  @Test
  void oneBoxFindsShortIdsPathsAndNames() {
    run(job("billing-api", 1, QUICK, SLEEP));
    run(job("billing-db", 1, QUICK, SLEEP));
    put("var/payments/stripe", Map.of("Items", Map.of("key", "s3cret")));

    search(cluster.api().jobs().allocations("billing-db").get().getFirst().id().substring(0, 8));
    visit.sees("billing-db", "Why");
    search("payments/str");
    visit.sees("Reveal");
    search("billing");
    visit.sees("billing-api", "billing-db");
    visit.isAccessible();
  }

  private void search(String text) {
    Locator box = visit.page.getByLabel("Find a name, an ID or a path");
    box.fill(text);
    box.press("Enter");
  }

  private void filter(String label, String option) {
    visit.page.getByLabel(label).selectOption(option);
    visit.press("Filter");
    visit.page.waitForURL(address -> address.contains("show=" + option.replace(' ', '+')));
  }

  private Locator main() {
    return visit.page.locator("main");
  }

  private Locator rows() {
    return main().locator("tr:has(a[href^='/ui/allocations/'])");
  }

  /** A service whose check fails once the folder has a file "sick". */
  private String checked() {
    return """
    service {
      name = "${NOMAD_JOB_NAME}"
      check {
        type     = "script"
        task     = "main"
        command  = "/bin/sh"
        args     = ["-c", "! test -f %s/sick || { echo db pool exhausted; exit 2; }"]
        interval = "1s"
        timeout  = "30s"
      }
    }
    """
        .formatted(folder);
  }

  private static String job(String name, int count, String group, String script) {
    return """
    job "%s" {
      group "app" {
        count = %d
        %s
        ephemeral_disk { size = 110 }
        task "main" {
          driver = "raw_exec"
          config {
            command = "/bin/sh"
            args    = ["-c", "%s"]
          }
          resources {
            cpu    = 10
            memory = 16
          }
        }
      }
    }
    """
        .formatted(name, count, group, script);
  }
}
