package dev.steppe.e2e.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.Cookie;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What holds for every form, and for every page that is left open. */
class FormsTest extends AtTheDashboard {
  static final String JOB =
      """
      # Ask the shop team first.
      variable "release" { default = 1 }
      job "till" {
        group "app" {
          count = 1
          update {
            canary           = 1
            min_healthy_time = "100ms"
          }
          task "main" {
            driver = "raw_exec"
            config {
              command = "/bin/sh"
              args    = ["-c", "echo to out; echo to err >&2; exec sleep 3600"]
            }
            env {
              RELEASE = var.release
              COLOUR  = "red"
              SIZE    = "small"
            }
            resources {
              cpu    = 10
              memory = 16
            }
          }
        }
      }
      """;

  @Test
  void aDoubleClickActsOnceAndSaysSoAndBackBringsTheText() {
    visit.plan(JOB);
    visit.sees("till is new");
    List<String> sent = new ArrayList<>();
    visit.page.onRequest(request -> {
      if (request.method().equals("POST")) {
        sent.add(request.url().replaceAll(".*/", ""));
      }
    });

    doubleClick("Apply this plan");
    visit.seesStatus("successful");
    visit.isAccessible();
    visit.page.goBack();
    assertThat(visit.page.locator("#source")).hasValue(JOB);

    visit.page.navigate("/ui/review?job=till@default&action=redeploy");
    doubleClick("Redeploy");
    visit.seesStatus("successful");
    run(JOB.replace("red", "blue"));
    visit.follow("till");
    visit.sees("promotable");
    visit.follow("Latest deployment");
    doubleClick("Promote the canaries");
    assertThat(sent).containsExactly("apply", "review", "promote");
  }

  @Test
  void aBadDeadlineOrCountIsRefusedAtItsField() {
    run(JOB);
    visit.page.navigate("/ui/jobs/till@default");
    isRefusedAt(visit.page.getByLabel("Count of app"), "99999999999", "Scale…");

    visit.page.locator("a[href^='/ui/nodes/']").first().click();
    isRefusedAt(visit.page.locator("[name=deadline]"), "soon", "Drain…");
  }

  @Test
  void aFormIsSentAlthoughTheBrowserHasLostItsCsrfCookie() {
    visit.page.navigate("/ui/run");
    visit.page.locator("#source").fill(JOB);
    // As it is once an open page has been given a new one in place of the lost one.
    visit
        .page
        .context()
        .addCookies(
            List.of(new Cookie("STEPPE_CSRF", "another").setUrl(cluster.address().toString())));

    visit.press("Plan");

    visit.sees("till is new");
  }

  @Test
  void signingOutTakesValuesAndTextFromEveryTab() {
    put("var/till/key", Map.of("Items", Map.of("password", "correct horse")));
    Page editor = visit.page.context().newPage();
    editor.navigate("/ui/run");
    editor.locator("#source").fill("battery staple");
    editor.reload();
    assertThat(editor.locator("#source")).hasValue("battery staple");
    visit.page.navigate("/ui/variables/var/till/key@default");
    visit.press("Reveal the values");
    visit.sees("correct horse");

    Page other = visit.page.context().newPage();
    other.navigate("/ui");
    other.getByText("Sign out").click();

    visit.sees("Your session ended");
    assertThat(visit.page.content()).doesNotContain("correct horse", "Sign out");
    visit.isAccessible();
    assertThat(editor.locator("h1")).hasText("Your session ended");
    assertThat(editor.locator("textarea")).hasCount(0);
    assertThat((String) editor.evaluate("JSON.stringify(sessionStorage)")).doesNotContain("staple");
  }

  @Test
  void aLivePageSaysThatItIsPausedWhileTextIsSelected() {
    visit.page.locator("h1").selectText();
    assertThat(visit.page.locator("#paused")).isVisible();
    visit.isAccessible();
    run(JOB);

    visit.page.evaluate("getSelection().removeAllRanges()");

    assertThat(visit.page.locator("#paused")).isHidden();
    visit.sees("till");
  }

  @Test
  void aRefusedPageOpensOnceTheTokenAllowsIt() {
    run(JOB);
    String rules = "namespace \"default\" { capabilities = [%s] }";
    visit.press("Sign out");

    visit.signIn(token("newcomer", rules.formatted("\"list-jobs\"")));
    visit.page.navigate("/ui/jobs/till@default");
    visit.sees("Your token does not allow this");
    visit.isAccessible();

    put("acl/policy/newcomer", Map.of("Rules", rules.formatted("\"read-job\"")));

    assertThat(visit.page).hasTitle("till · Steppe");
    visit.consoleErrors.removeIf(error -> error.contains("status of 403"));
  }

  private void doubleClick(String button) {
    visit.page.waitForLoadState();
    visit
        .page
        .getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName(button).setExact(true))
        .dblclick();
    assertThat(visit.page.locator("#said")).hasText("Done: " + button + ".");
  }

  private void isRefusedAt(Locator field, String text, String button) {
    field.fill(text);
    visit.press(button);
    assertThat(field).hasAttribute("aria-describedby", "field-error");
    assertThat(field).hasValue(text);
    assertThat(visit.page.locator("#field-error")).containsText(text);
    visit.isAccessible();
    visit.consoleErrors.removeIf(error -> error.contains("status of 400"));
  }
}
