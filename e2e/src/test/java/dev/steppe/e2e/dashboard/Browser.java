package dev.steppe.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.deque.html.axecore.playwright.AxeBuilder;
import com.microsoft.playwright.*;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.RequestOptions;
import dev.steppe.e2e.harness.Waiting;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The machine's own Chromium, in which each visit starts with no cookies. */
final class Browser implements AutoCloseable {
  private final Playwright playwright;
  private final com.microsoft.playwright.Browser chromium;

  Browser(Path executable) {
    playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    chromium =
        playwright
            .chromium()
            .launch(
                new BrowserType.LaunchOptions()
                    .setExecutablePath(executable)
                    .setArgs(
                        List.of(
                            "--disable-background-networking",
                            "--disable-component-update",
                            "--disable-gpu")));
    PlaywrightAssertions.setDefaultAssertionTimeout((double) Waiting.PATIENCE.toMillis());
  }

  /** Skips the test if there is none, except in CI. */
  static Path find() {
    Optional<Path> found =
        Stream.concat(
                Stream.ofNullable(System.getenv("CHROMIUM_BIN")).map(Path::of),
                Stream.of(System.getenv("PATH").split(File.pathSeparator))
                    .flatMap(folder ->
                        Stream.of("chromium", "chromium-browser", "google-chrome")
                            .map(name -> Path.of(folder, name))))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(
        found.isPresent() || "true".equals(System.getenv("CI")), "Chromium is not installed");
    return found.orElseThrow(() -> new AssertionError("Install Chromium, or set CHROMIUM_BIN"));
  }

  Visit visit(URI server) {
    return new Visit(
        chromium
            .newContext(
                new com.microsoft.playwright.Browser.NewContextOptions()
                    .setBaseURL(server.toString())
                    // The tests make their own certificate authority.
                    .setIgnoreHTTPSErrors(true))
            .newPage());
  }

  @Override
  public void close() {
    playwright.close();
  }

  /** One person at the dashboard. */
  static final class Visit {
    final Page page;
    final List<String> consoleErrors = new ArrayList<>();

    private Visit(Page page) {
      this.page = page;
      page.setDefaultTimeout((double) Waiting.PATIENCE.toMillis());
      page.onConsoleMessage(message -> {
        if (message.type().equals("error")) {
          consoleErrors.add(message.text());
        }
      });
      page.onPageError(consoleErrors::add);
      page.onDialog(dialog -> {
        if (!dialog.type().equals("confirm")) {
          consoleErrors.add("A script opened a dialog: " + dialog.message());
        }
        dialog.accept();
      });
    }

    Visit signIn(String token) {
      page.navigate("/ui");
      page.getByLabel("Token").fill(token);
      press("Sign in");
      sees("Overview");
      return this;
    }

    /** For a request that is not the page's own. */
    RequestOptions withKey() {
      return RequestOptions.create().setHeader("Steppe-Key", (String) page.evaluate("steppeKey()"));
    }

    /** Returns once the button's form has been answered. */
    void press(String button) {
      page.waitForLoadState();
      page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName(button).setExact(true))
          .click();
      PlaywrightAssertions.assertThat(page.locator("body:not(.sending)")).isAttached();
      page.waitForLoadState();
    }

    void follow(String link) {
      page.locator("main")
          .getByRole(AriaRole.LINK, new Locator.GetByRoleOptions().setName(link).setExact(true))
          .first()
          .click();
    }

    void plan(String job) {
      page.navigate("/ui/run");
      page.getByLabel("Job, in HCL or JSON").fill(job);
      press("Plan");
    }

    /** Waits until the page says all of these. */
    void sees(String... texts) {
      for (String text : texts) {
        PlaywrightAssertions.assertThat(page.locator("main")).containsText(text);
      }
    }

    /** Waits for the status beside the page's title. */
    void seesStatus(String status) {
      PlaywrightAssertions.assertThat(page.locator("h1 .badge").first()).hasText(status);
    }

    void isAccessible() {
      for (ColorScheme scheme : List.of(ColorScheme.DARK, ColorScheme.LIGHT)) {
        page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
        // A refresh in the middle of a scan would leave axe with elements that are gone.
        Waiting.eventually()
            .pollInSameThread()
            .atMost(Duration.ofSeconds(30))
            .untilAsserted(() ->
                assertThat(new AxeBuilder(page).analyze().getViolations())
                    .filteredOn(rule -> Set.of("serious", "critical").contains(rule.getImpact()))
                    .extracting(rule -> rule.getId() + ": " + rule.getNodes().getFirst().getHtml())
                    .as("%s, %s", page.url(), scheme)
                    .isEmpty());
      }
    }
  }
}
