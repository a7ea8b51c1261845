package dev.steppe.e2e.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.steppe.e2e.dashboard.FormsTest.JOB;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import dev.steppe.api.platform.tls.PemFiles;
import dev.steppe.dev.postgres.Database;
import dev.steppe.e2e.faults.FaultProxy;
import dev.steppe.e2e.harness.InProcessCli;
import dev.steppe.e2e.harness.Program;
import dev.steppe.e2e.harness.RolesApart;
import dev.steppe.e2e.harness.SecondLane;
import dev.steppe.testing.TestServices;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The dashboard behind a proxy that ends TLS, while servers and their database come and go. */
@Tag("browser")
@SecondLane
class BehindAProxyTest {
  private static final AtomicInteger target = new AtomicInteger();

  private static Browser browser;
  private static FaultProxy front;
  private static FaultProxy toDatabase;
  private static RolesApart cluster;
  private static Program server;
  private static String manager;

  private Browser.Visit visit;

  @BeforeAll
  static void start() {
    browser = new Browser(Browser.find());
    Path folder = TestServices.newFolder();
    InProcessCli.offline("tls", "ca", "create", "-dir=" + folder).succeeds();
    InProcessCli.offline("tls", "cert", "create", "-server", "-dir=" + folder).succeeds();
    String certificate = folder + "/global-server-steppe";
    front =
        new FaultProxy(
            target::get,
            PemFiles.context("", certificate + ".pem", certificate + "-key.pem")
                .getServerSocketFactory());
    Database real = TestServices.newDatabase();
    toDatabase = new FaultProxy(real::port);
    String join = UUID.randomUUID().toString();
    cluster =
        RolesApart.using(
                RolesApart.sharedConsul().address(),
                new Database(
                    real.host(), toDatabase.port(), real.name(), real.user(), real.password()))
            .withVariable("STEPPE_ACL_ENABLED", "true")
            .withVariable("STEPPE_ACL_JOINTOKEN", join)
            .withAgentVariable("STEPPE_AGENT_JOINTOKEN", join);
    server = cluster.startServer();
    manager = cluster.put("/v1/acl/bootstrap", Map.of()).path("SecretID").asString();
    cluster.signIn(manager);
  }

  @AfterAll
  static void stop() {
    if (cluster != null) {
      cluster.close();
      front.close();
      toDatabase.close();
      browser.close();
    }
  }

  @BeforeEach
  void signIn() {
    target.set(cluster.address().getPort());
    visit = browser.visit(URI.create("https://127.0.0.1:" + front.port())).signIn(manager);
  }

  @AfterEach
  void leave() {
    visit.page.context().close();
  }

  @Test
  void aTypedJobOutlastsAMoveToAnotherServerForItsAuthorAlone() {
    String colleague =
        cluster.put("/v1/acl/token", Map.of("Type", "management")).path("SecretID").asString();
    int second = TestServices.freePort();
    try (var _ = cluster.startServer(second)) {
      visit.page.navigate("/");
      visit.sees("Overview");
      visit.page.navigate("/ui/run");
      Locator source = visit.page.locator("#source");
      source.fill(JOB);

      moveTo(second);
      // The page may notice by itself first, and the button be gone.
      visit.page.evaluate("document.getElementById('editor')?.requestSubmit()");

      visit.sees("Your session ended");
      visit.isAccessible();
      visit.follow("Sign in");
      signInAgain(manager);
      assertThat(source).hasValue(JOB);
      visit.press("Plan");
      assertThat(visit.page.locator("#plan")).isVisible();

      moveTo(cluster.address().getPort());
      visit.follow("Sign in");
      signInAgain(colleague);
      assertThat(source).hasValue("");
      assertThat((String) visit.page.evaluate("JSON.stringify(sessionStorage)"))
          .doesNotContain("till");
    }
  }

  @Test
  void theChosenLogGoesOnAfterARestartOfTheServer() {
    try (var _ = cluster.startAgent("behind-a-proxy")) {
      cluster.put("/v1/jobs", Map.of("Job", cluster.put("/v1/jobs/parse", Map.of("JobHCL", JOB))));
      visit.page.navigate("/ui/jobs/till@default");
      visit.page.locator("a[href^='/ui/allocations/']").first().click();
      Locator log = visit.page.locator(".log");
      Locator status = visit.page.locator("#logs [role=status]");
      assertThat(log).hasText("to out");
      visit.page.locator("#logs [name=type]").selectOption("stderr");
      assertThat(log).hasText("to err");

      server.terminate();
      assertThat(status).containsText("Retrying");
      assertThat(visit.page.locator("#offline")).isVisible();
      visit.isAccessible();
      server = cluster.startServer();
      signInAgain(manager);

      assertThat(log).hasText("to err");
      assertThat(status).hasText("Following.");
      cluster.api().jobs().stop("till", false, false);
      assertThat(status).hasText("The log has ended.");
    }
  }

  @Test
  void aPageThatIsOpenedWhileTheDatabaseIsAwayIsOursAndRecovers() {
    toDatabase.cut();
    try {
      visit.page.navigate("/ui/run");
      visit.sees("Not available now", "The database is not answering");
      visit.isAccessible();
    } finally {
      toDatabase.mend();
    }

    visit.sees("Run a job");
    assertThat(visit.page.locator("header")).containsText("Sign out");
  }

  private static void moveTo(int port) {
    target.set(port);
    front.cut();
    front.mend();
  }

  private void signInAgain(String token) {
    visit.page.getByLabel("Token").fill(token);
    visit.press("Sign in");
  }
}
