package dev.steppe.e2e.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.FilePayload;
import dev.steppe.e2e.harness.InProcessCli;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The everyday ways through the dashboard. */
class DashboardTest extends AtTheDashboard {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";

  @Test
  void aJobIsPlannedAppliedEditedPromotedDrainedAndReverted() {
    visit.plan(job("shop", 1));
    visit.sees("shop is new", "2 created", "register 2 instances");
    visit.press("Apply this plan");
    visit.seesStatus("successful");

    visit.follow("shop");
    visit.sees("2 of 2", "passing");
    visit.isAccessible();
    visit.follow("Edit");
    visit.press("Plan");
    visit.sees("No changes");
    visit.page.getByLabel("Variables").fill("release = 2");
    visit.press("Plan");
    visit.sees(
        "shop will change", "env[\"RELEASE\"]", "forces restart", "start canary", "Stays up");
    assertThat(visit.page.locator("svg"))
        .hasAttribute("aria-label", "Healthy instances. now: 2, wave 1: 2, wave 2: 2");
    visit.isAccessible();
    visit.press("Apply this plan");
    visit.seesStatus("promotable");
    visit.isAccessible();
    visit.press("Pause");
    visit.seesStatus("paused");
    visit.press("Resume");
    visit.seesStatus("promotable");

    visit.page.locator(".tile.canary a").click();
    visit.sees("because the job changed", "release 2 is up");
    visit.isAccessible();
    visit.page.navigate("/ui");
    visit.sees("awaiting promotion", "job update");
    visit.isAccessible();
    visit.follow("shop");
    visit.press("Promote the canaries");
    visit.seesStatus("successful");

    visit.follow("shop");
    visit.page.locator("a[href^='/ui/nodes/']").first().click();
    visit.press("Drain…");
    visit.press("Drain this node");
    visit.sees("Drained");
    visit.isAccessible();
    visit.press("Take work again");
    visit.seesStatus("ready");

    visit.page.navigate("/ui/jobs/shop@default");
    visit.follow("Revert to version 0");
    visit.sees("forces restart");
    visit.press("Revert to version 0");
    visit.press("Promote the canaries");
    visit.seesStatus("successful");
    visit.page.navigate("/ui/diff?job=shop@default&from=0&to=2");
    visit.sees("the two versions mean the same");
    visit.page.navigate("/ui/diff?job=shop@default&from=0&to=1");
    visit.sees("env[\"RELEASE\"]");
    visit.isAccessible();
  }

  @Test
  void aStalePlanAppliesNothingAndSaysWhatChanged() {
    visit.plan(job("stale", 1));
    visit.sees("stale is new");
    run(job("stale", 7));

    visit.press("Apply this plan");

    visit.sees("nothing was applied", "stale will change");
    assertThat(visit.page.locator("del")).hasText("7");
    visit.page.getByLabel("Variables").fill("release = 8");
    assertThat(visit.page.locator("[data-applies]")).isDisabled();
  }

  @Test
  void anUploadedFilesErrorsAppearAtTheirLines() {
    String broken = job("typo", 1).replace("driver", "drivr");
    visit.page.navigate("/ui/run");

    visit.page.setInputFiles(
        "#upload",
        new FilePayload(
            "typo.hcl",
            "text/plain",
            ("\uFEFF" + broken.replace("\n", "\r\n")).getBytes(StandardCharsets.UTF_16LE)));
    assertThat(visit.page.locator("#source")).hasValue(broken);
    visit.press("Plan");

    visit.sees("Did you mean \"driver\"?");
    assertThat(visit.page.locator("#source")).hasValue(broken);
    assertThat(visit.page.locator("#gutter .wrong"))
        .hasText(
            String.valueOf(broken.lines().takeWhile(line -> !line.contains("drivr")).count() + 1));
    visit.isAccessible();
  }

  @Test
  void scaleStopAndDispatchEachShowTheirPlanFirst() {
    run(job("steered", 1));
    visit.page.navigate("/ui/jobs/steered@default");
    visit.sees("successful");
    visit.page.getByLabel("Count of app").fill("3");
    visit.press("Scale…");
    visit.sees("1 created");
    visit.press("Scale app to 3");
    visit.seesStatus("successful");
    visit.follow("steered");
    visit.follow("Stop…");
    visit.sees("3 stopped", "Goes down");
    visit.isAccessible();
    visit.press("Stop");
    visit.seesStatus("stopped");

    run(
        """
        job "report" {
          type = "batch"
          parameterized { meta_required = ["month"] }
          task "print" {
            driver = "raw_exec"
            config { command = "/bin/true" }
          }
        }
        """);
    visit.page.navigate("/ui/jobs/report@default");
    visit.follow("Dispatch…");
    visit.page.getByLabel("month").fill("March");
    visit.press("Plan");
    visit.sees("1 created");
    visit.isAccessible();
    visit.press("Dispatch");
    visit.sees("report/dispatch-", "complete");
  }

  @Test
  void aReadOnlyTokenIsOfferedNoActionAndIsRefusedIfItTries() {
    run(job("watched", 1));
    put("var/shop/keys", Map.of("Items", Map.of("key", "s3cret")));
    put(
        "acl/policy/reader",
        Map.of(
            "Name",
            "reader",
            "Rules",
            "namespace \"default\" { capabilities = [\"list-jobs\", \"read-job\"] }"));
    String reader =
        put("acl/token", Map.of("Name", "reader", "Type", "client", "Policies", List.of("reader")))
            .path("SecretID")
            .asString();
    visit.page.navigate("/ui/jobs/watched@default");
    String node = visit.page.locator("a[href^='/ui/nodes/']").first().getAttribute("href");
    String allocation =
        visit.page.locator("a[href^='/ui/allocations/']").first().getAttribute("href");
    String deployment =
        visit.page.locator("a[href^='/ui/deployments/']").first().getAttribute("href");
    visit.press("Sign out");
    visit.signIn(reader);

    for (String page : List.of("/ui/jobs/watched@default", allocation, deployment)) {
      visit.page.navigate(page);
      visit.sees("watched");
      assertThat(
              visit.page.locator(
                  "main button:not([role=search] *), main .button, nav .button, #logs, a[href^='/ui/nodes']"))
          .hasCount(0);
    }
    for (String path :
        List.of(
            node,
            allocation + "/logs?task=main&type=stdout",
            "/ui/variables/var/shop/keys@default",
            "/ui/review?job=watched@default&action=stop")) {
      assertThat(visit.page.request().get(path, visit.withKey()).status()).as(path).isEqualTo(403);
    }
    String csrf =
        "?deadline=1h&job=watched@default&action=stop&digest=x&_csrf="
            + visit.page.locator("[name=_csrf]").first().inputValue();
    for (String path :
        List.of(
            node + "/cancel-drain",
            "/ui/drain",
            allocation + "/restart",
            deployment + "/fail",
            "/ui/review",
            "/ui/variables/var/shop/keys@default")) {
      assertThat(visit.page.request().post(path + csrf, visit.withKey()).text())
          .as(path)
          .contains("Your token does not allow this");
    }
    assertThat(visit.page.context().cookies())
        .allMatch(cookie -> cookie.httpOnly && !cookie.value.contains(reader));
  }

  @Test
  void markupInNamesTagsMetaAndLogsStaysText() {
    String name = "<b>bold</b>";
    String job =
        job("marked", 1)
            .replace("job \"marked\"", "job \"" + name + "\"")
            .replace("\"live\"", "\"" + MARKUP + "\"")
            .replace("is up", MARKUP);
    run(job);
    visit.plan(
        job.replace("count = 2", "count = 2\nmeta { note = \"</textarea>" + MARKUP + "\" }"));
    showsAsText("</textarea>" + MARKUP);

    visit.page.navigate("/ui/jobs");
    visit.page.getByLabel("Search").fill("<b>");
    visit.press("Filter");
    showsAsText(name);
    visit.isAccessible();
    visit.follow(name);
    visit.follow("marked");
    showsAsText(MARKUP);
    visit.isAccessible();
    visit.page.locator("a[href^='/ui/allocations/']").first().click();
    assertThat(visit.page.locator(".log")).containsText("release 1 " + MARKUP);
    showsAsText(name);
  }

  @Test
  void aVariablesValuesAreNotSentUntilRevealed() {
    put("var/team/database", Map.of("Items", Map.of("password", "correct horse")));
    visit.page.navigate("/ui/variables");
    visit.sees("team/database");
    visit.isAccessible();
    visit.follow("team/database");
    visit.sees("password", "hidden");
    assertThat(visit.page.content()).doesNotContain("correct horse");

    visit.press("Reveal the values");

    visit.sees("correct horse");
    visit.isAccessible();
  }

  @Test
  void openPagesEndWithTheirToken() {
    put("var/team/leaving", Map.of("Items", Map.of("password", "correct horse")));
    JsonNode token = put("acl/token", Map.of("Type", "management"));
    Browser.Visit leaver =
        browser.visit(cluster.address()).signIn(token.path("SecretID").asString());
    var overview = leaver.page.context().newPage();
    overview.navigate("/ui");
    leaver.page.navigate("/ui/variables");
    leaver.follow("team/leaving");
    leaver.press("Reveal the values");
    leaver.sees("correct horse");

    InProcessCli.offline(
            "acl",
            "token",
            "delete",
            "-address=" + cluster.address(),
            "-token=" + manager,
            token.path("AccessorID").asString())
        .succeeds();

    leaver.sees("Your session ended");
    assertThat(leaver.page.content()).doesNotContain("correct horse");
    overview.waitForURL("**/ui/sign-in*");
    leaver.follow("Sign in");
    leaver.sees("Token");
    leaver.isAccessible();
    leaver.page.context().close();
  }

  @Test
  void theOverviewNoticesATaskThatFailsWhileItIsOpen(@TempDir Path folder) throws IOException {
    Path cue = folder.resolve("fail");
    run(
        """
        job "doomed" {
          type = "batch"
          reschedule { attempts = 0 }
          task "main" {
            driver = "raw_exec"
            restart { attempts = 0 }
            config {
              command = "/bin/sh"
              args    = ["-c", "until test -f %s; do sleep 0.1; done; exit 3"]
            }
          }
        }
        """
            .formatted(cue));
    visit.page.navigate("/ui");
    visit.sees("doomed");

    Files.createFile(cue);

    visit.sees("Needs attention", "Task \"main\" exited with code 3");
  }

  @Test
  void aPageSaysSoWhileItsConnectionIsLost() {
    Page page = visit.page;
    page.context().setOffline(true);
    assertThat(page.locator("#offline")).isVisible();

    page.context().setOffline(false);

    assertThat(page.locator("#offline")).isHidden();
    // The browser and htmx both log each request that failed.
    visit.consoleErrors.removeIf(
        error -> error.contains("ERR_INTERNET_DISCONNECTED") || error.startsWith("htmx:"));
  }

  private void showsAsText(String text) {
    visit.sees(text);
    assertThat(visit.page.locator("main img, main b")).hasCount(0);
  }

  private static String job(String name, int release) {
    return """
    variable "release" { default = %d }
    job "%s" {
      group "app" {
        count = 2
        update {
          canary           = 1
          min_healthy_time = "100ms"
        }
        migrate { min_healthy_time = "100ms" }
        service {
          name = "%s"
          tags = ["live"]
        }
        task "main" {
          driver = "raw_exec"
          config {
            command = "/bin/sh"
            args    = ["-c", "echo release $RELEASE 'is up'; exec sleep 3600"]
          }
          env { RELEASE = var.release }
          resources {
            cpu    = 10
            memory = 16
          }
        }
      }
    }
    """
        .formatted(release, name, name);
  }
}
