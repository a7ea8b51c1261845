package dev.steppe.e2e.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.RequestOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A task's logs and files, and a terminal in it. */
class InsideATaskTest extends AtTheDashboard {

  @Test
  void aFileIsShownAsTextAndDownloadedAsBytes() throws IOException {
    String page =
        running(
            "cd local; printf 'a\\\\0b' > raw; echo '<script>alert(1)</script>' > 'a b&c.html'; echo files-made; ");
    visit.page.navigate(page);
    visit.sees("files-made");
    visit.follow("Files");
    visit.follow("main/");
    visit.follow("local/");
    visit.sees("26 bytes");
    visit.isAccessible();

    visit.follow("a b&c.html");
    visit.sees("<script>alert(1)</script>");
    visit.isAccessible();
    assertThat(download().suggestedFilename()).isEqualTo("a b&c.html");
    visit.follow("local");
    visit.follow("raw");
    visit.sees("This is not text");
    assertThat(Files.readAllBytes(download().path())).containsExactly('a', 0, 'b');
    for (String path : List.of("main/secrets", "../..")) {
      assertThat(visit.page.request().get(page + "/files?path=" + path, visit.withKey()).ok())
          .as(path)
          .isFalse();
    }
  }

  @Test
  void aTerminalRunsAShellIsAuditedAndNeedsTheKeyAndTheSession() {
    String page = running("");
    visit.page.navigate(page);
    visit.follow("Terminal");
    visit.press("Connect");
    visit.sees("Connected");
    visit.page.keyboard().type("test -t 0 && echo tty-$((6*7))\n");
    visit.sees("tty-42");
    visit.isAccessible();
    visit.page.keyboard().type("exit 3\n");
    visit.sees("exited with code 3");
    assertThat(cluster.get("/v1/steppe/audit").toString()).contains("Ran /bin/sh in task main");

    String socket =
        "([url, key]) => new Promise(done => {"
            + " window.socket = new WebSocket(url, key ? ['steppe-exec', key] : []);"
            + " window.ending = new Promise(end => socket.onclose = event => end(event.reason));"
            + " socket.onopen = () => done('open'); socket.onerror = () => done('refused'); })";
    String url = "ws://%s%s/exec?task=main".formatted(cluster.address().getAuthority(), page);
    String key = (String) visit.page.evaluate("localStorage.steppeKey");
    assertThat(visit.page.evaluate(socket, List.of(url, ""))).isEqualTo("refused");
    assertThat(visit.page.evaluate(socket, List.of(url, "0".repeat(64)))).isEqualTo("refused");
    assertThat(
            visit
                .page
                .request()
                .get(
                    page + "/exec?task=main",
                    RequestOptions.create()
                        .setHeader("Steppe-Key", key)
                        .setHeader("Origin", "http://127.0.0.1:1"))
                .text())
        .contains("Origin header names another site");
    assertThat(visit.page.evaluate(socket, List.of(url, key))).isEqualTo("open");

    Page other = visit.page.context().newPage();
    other.navigate("/ui");
    other.getByText("Sign out").click();
    assertThat((String) visit.page.evaluate("ending")).contains("session that has ended");
    visit.consoleErrors.removeIf(error -> error.startsWith("WebSocket connection to"));
  }

  @Test
  void neitherIsOfferedToATokenThatMayNot() {
    String page = running("");
    visit.press("Sign out");
    visit.signIn(
        token(
            "half-exec",
            "namespace \"default\" { capabilities = [\"read-job\", \"alloc-exec\"] }"));

    visit.page.navigate(page);

    visit.sees("Why");
    assertThat(visit.page.locator("main a[href$='/files'], main a[href$='/terminal']")).hasCount(0);
    assertThat(visit.page.request().get(page + "/exec?task=main", visit.withKey()).text())
        .contains("alloc-node-exec");
  }

  @Test
  void theLogIsTheMainTasksAndAnotherChoiceIsKept(@TempDir Path folder) throws IOException {
    String prestart =
        """
        task "before" {
          driver = "raw_exec"
          lifecycle { hook = "prestart" }
          config {
            command = "/bin/sh"
            args    = ["-c", "echo preparing; until test -f %s/go; do sleep 0.1; done"]
          }
        }
        task "main" {\
        """
            .formatted(folder);
    run(
        ShellJob.service("prepared", 1, "", "echo serving; " + ShellJob.SLEEP)
            .replace("task \"main\" {", prestart));
    visit.page.navigate("/ui/jobs/prepared@default");
    visit.follow("app[0]");
    Locator task = visit.page.locator("#logs [name=task]");
    Locator log = visit.page.locator(".log");
    assertThat(task).hasValue("main");

    Files.createFile(folder.resolve("go"));

    assertThat(log).hasText("serving");
    task.selectOption("before");
    assertThat(log).hasText("preparing");
    visit.page.reload();
    assertThat(log).hasText("preparing");
  }

  private Download download() {
    return visit.page.waitForDownload(() -> visit.press("Download"));
  }

  private static String running(String script) {
    String job = "inside-" + UUID.randomUUID();
    run(ShellJob.service(job, 1, "", script + ShellJob.SLEEP));
    return "/ui/allocations/"
        + eventually()
            .until(() -> cluster.allocations(job, "running"), all -> all.size() == 1)
            .getFirst()
            .id();
  }
}
