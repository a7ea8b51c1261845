package dev.steppe.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.steppe.e2e.harness.Cli;
import dev.steppe.e2e.harness.DevMode;
import dev.steppe.e2e.harness.InProcessCli;
import dev.steppe.e2e.harness.Program;
import dev.steppe.e2e.harness.Waiting;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** People sign in through a real provider, in a real browser and with both command lines. */
@Tag("browser")
class CompanySignInTest {
  private static final String JOB =
      """
      job "shop" {
        namespace = "production"
        group "app" {
          update { min_healthy_time = "100ms" }
          task "main" {
            driver = "raw_exec"
            config {
              command = "/bin/sleep"
              args    = ["3600"]
            }
          }
        }
      }
      """;

  private static final String CALLBACK = "127.0.0.1:" + TestServices.freePort();

  private static Browser browser;
  private static DevMode cluster;
  private static VaultProvider vault;
  private static String manager;

  @BeforeAll
  static void start() throws IOException {
    browser = new Browser(Browser.find());
    cluster = DevMode.start("-acl", "-nodes", "1");
    manager = cluster.put("/v1/acl/bootstrap", Map.of()).path("SecretID").asString();
    cluster.signIn(manager);
    vault =
        new VaultProvider(
            List.of(
                cluster.address() + "/ui/settings/tokens",
                "http://" + CALLBACK + "/oidc/callback"));
    vault.add("ann", "developers");
    vault.add("bob", "reviewers");
    vault.add("eve", "sales");

    cluster.put(
        "/v1/namespace",
        Map.of("Name", "production", "Meta", Map.of("steppe_approval", "required")));
    cluster.put(
        "/v1/acl/policy/write", Map.of("Rules", "namespace \"production\" { policy = \"write\" }"));
    cluster.put(
        "/v1/acl/policy/approve",
        Map.of("Rules", "namespace \"production\" { capabilities = [\"approve-plan\"] }"));
    run(Cli.NOMAD, "acl role create -name=developer -policy=write");
    run(Cli.STEPPE, "acl role create -name=reviewer -policy=write -policy=approve");
    run(
        Cli.NOMAD,
        "acl auth-method create -name=company -type=OIDC -default -max-token-ttl=1h -token-locality=local -config",
        vault.oidcConfig());
    run(
        Cli.STEPPE,
        "acl auth-method create -name=ci -type=JWT -max-token-ttl=10m -config",
        "@" + cluster.jobFile(vault.jwtConfig()));
    run(
        Cli.NOMAD,
        "acl binding-rule create -auth-method=company -bind-type=role -bind-name=developer -selector",
        "developers in list.groups");
    run(
        Cli.STEPPE,
        "acl binding-rule create -auth-method=company -bind-type=role -bind-name=reviewer -selector",
        "reviewers in list.groups");
    run(
        Cli.STEPPE,
        "acl binding-rule create -auth-method=ci -bind-type=policy -bind-name=write -selector",
        "developers in list.groups");
    // It sends back what it read, which is not the secret.
    run(Cli.NOMAD, "acl auth-method update -max-token-ttl=2h company");
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable started : Arrays.asList(browser, cluster, vault)) {
      if (started != null) {
        started.close();
      }
    }
  }

  @Test
  void onePersonProposesAndASecondApprovesAndTheAuditLogNamesBoth() {
    Browser.Visit ann = signIn("ann", "/ui");
    ann.sees("Overview");
    JsonNode token =
        cluster
            .get("/v1/acl/tokens")
            .valueStream()
            .filter(each -> each.path("Name").asString().equals("ann@example.com"))
            .findFirst()
            .orElseThrow();
    assertThat(token.path("Roles").findValuesAsString("Name")).containsExactly("developer");
    assertThat(token.path("Policies")).isEmpty();
    assertThat(ann.page.request().get("/ui/nodes", ann.withKey()).status()).isEqualTo(403);
    ann.plan(JOB);
    ann.page.locator("input[name=message]").fill("Open the shop");
    ann.isAccessible();
    ann.press("Propose");
    ann.sees("Open the shop", "ann@example.com");
    PlaywrightAssertions.assertThat(ann.page.locator("button:text-is('Approve')")).hasCount(0);

    Browser.Visit bob = signIn("bob", ann.page.url());
    ann.follow("Proposals");
    ann.sees("Author", "Open the shop");
    ann.isAccessible();
    bob.sees("Open the shop");
    bob.isAccessible();
    bob.page.locator("input[name=comment]").fill("Not so fast");
    bob.page.locator("input[name=comment]").press("Enter");
    bob.page.reload();
    bob.press("Approve");
    bob.press("Apply this plan");
    bob.seesStatus("successful");

    assertThat(
            cluster
                .get("/v1/steppe/audit?subject=shop")
                .valueStream()
                .map(entry ->
                    "%s %s %s"
                        .formatted(
                            entry.path("Action").asString(),
                            entry.path("Actor").asString(),
                            entry.path("Detail").asString())))
        .anyMatch(line -> line.startsWith("job.propose ann@example.com"))
        .anyMatch(line -> line.startsWith("job.approve bob@example.com"))
        .anyMatch(
            line -> line.contains("proposed by ann@example.com, approved by bob@example.com"));
    assertThat(ann.consoleErrors).isEmpty();
    assertThat(bob.consoleErrors).isEmpty();
  }

  @Test
  void someoneWhomNoRuleSelectsIsToldSo() {
    Browser.Visit eve = signIn("eve", "/ui");

    eve.sees("no binding rule gives \"eve@example.com\"", "Sign in with company");
    eve.isAccessible();
  }

  @Test
  void aSignInThatOneBrowserBeganDoesNotEndInAnother() {
    Browser.Visit ann = browser.visit(cluster.address());
    List<String> returned = new ArrayList<>();
    ann.page.route(
        url -> url.startsWith(cluster.address() + "/ui/settings/tokens"),
        route -> {
          returned.add(route.request().url());
          route.abort();
        });
    ann.page.navigate("/ui");
    vault.logIn(ann.page, "ann", () -> ann.press("Sign in with company"));
    ann.page.waitForCondition(() -> !returned.isEmpty());

    Browser.Visit other = browser.visit(cluster.address());
    other.page.context().addCookies(ann.page.context().cookies());
    other.page.navigate(returned.getFirst());

    other.sees("did not begin a sign-in");
  }

  @ParameterizedTest
  @EnumSource
  void aCommandLineSignsInAndHandsItsTokenToTheDashboard(Cli cli) throws IOException {
    // The command's browser only writes down where it is sent.
    Path folder = TestServices.newFolder();
    Path sent = folder.resolve("address");
    Files.setPosixFilePermissions(
        Files.writeString(
            folder.resolve("xdg-open"),
            "#!/bin/sh\necho \"$1\" > %s.new && mv %s.new %s\n".formatted(sent, sent, sent)),
        PosixFilePermissions.fromString("rwx------"));
    List<String> command = new ArrayList<>(cli.command());
    command.addAll(List.of("login", "-json", "-oidc-callback-addr=" + CALLBACK));
    Program login =
        Program.start(
            command,
            Map.of(
                "NOMAD_ADDR",
                cluster.address().toString(),
                "PATH",
                folder + ":" + System.getenv("PATH")));
    Waiting.eventually().until(() -> Files.exists(sent));
    String address = Files.readString(sent).strip();
    Browser.Visit bob = browser.visit(cluster.address());
    vault.logIn(bob.page, "bob", () -> bob.page.navigate(address));
    login.result().succeeds();
    JsonNode token = JsonMapper.shared().readTree(login.out());
    assertThat(token.at("/Roles/0/Name").asString()).isEqualTo("reviewer");

    String link =
        found(
            "http\\S+ott=\\S+",
            run(cli, "ui -authenticate -show-url -token=" + token.path("SecretID").asString()));
    Browser.Visit visit = browser.visit(cluster.address());
    visit.page.navigate(link);
    visit.sees("This link signs you in");
    visit.isAccessible();
    visit.press("Continue");
    PlaywrightAssertions.assertThat(visit.page.locator("header")).containsText("bob@example.com");
    visit.page.navigate(link);
    visit.press("Continue");
    visit.sees("unknown, used or expired");
  }

  @ParameterizedTest
  @EnumSource
  void aPipelineLogsInWithAJwt(Cli cli) {
    assertThat(run(cli, "login -method=ci -login-token=" + vault.jwtOf("ann")))
        .containsPattern("Policies += \\[?write");
  }

  @ParameterizedTest
  @EnumSource
  void rolesMethodsAndRulesAreListedChangedAndDeleted(Cli cli) {
    String role = found("[0-9a-f-]{36}", run(cli, "acl role create -name=temp -policy=write"));
    assertThat(run(cli, "acl role update -name=renamed " + role)).contains("renamed", "write");
    assertThat(run(cli, "acl token create -role-name=renamed")).contains("renamed");
    assertThat(run(cli, "acl role list")).contains("renamed", "developer");
    run(cli, "acl role delete " + role);

    run(
        cli,
        "acl auth-method create -name=temp -type=JWT -max-token-ttl=1h -token-locality=global -config",
        vault.jwtConfig());
    assertThat(run(cli, "acl auth-method update -max-token-ttl=3h temp"))
        .contains("= 3h", "steppe-ci");
    assertThat(run(cli, "acl auth-method info company"))
        .contains("= 2h", "redacted")
        .doesNotContain("hvo_secret");
    assertThat(run(cli, "acl auth-method list")).containsPattern("company +OIDC +true");
    String rule =
        found(
            "[0-9a-f-]{36}",
            run(
                cli,
                "acl binding-rule create -auth-method=temp -bind-type=role -bind-name=a -selector",
                "x in list.groups"));
    run(cli, "acl binding-rule update -bind-name=changed " + rule);
    assertThat(run(cli, "acl binding-rule info " + rule)).contains("changed", "x in list.groups");
    assertThat(run(cli, "acl binding-rule list")).contains(rule);
    run(cli, "acl binding-rule delete " + rule);
    run(cli, "acl auth-method delete temp");
    assertThat(cluster.get("/v1/acl/auth-methods").findValuesAsString("Name"))
        .containsExactly("ci", "company");
  }

  @Test
  void aMistypedConfigKeyIsRefusedAndTheDefaultCanBeUndone() {
    assertThat(
            InProcessCli.offline(
                    "acl",
                    "auth-method",
                    "update",
                    "-config={\"BoundIssuers\": []}",
                    "-address=" + cluster.address(),
                    "ci")
                .exits(1))
        .contains("Did you mean \"BoundIssuer\"");
    assertThat(run(Cli.STEPPE, "acl auth-method update -default=false company"))
        .containsPattern("Default += false");
    assertThat(run(Cli.STEPPE, "acl auth-method update -default company"))
        .containsPattern("Default += true");
  }

  private static Browser.Visit signIn(String user, String page) {
    Browser.Visit visit = browser.visit(cluster.address());
    visit.page.navigate(page);
    vault.logIn(visit.page, user, () -> visit.press("Sign in with company"));
    return visit;
  }

  private static String run(Cli cli, String words, String... more) {
    List<String> arguments = new ArrayList<>(List.of(words.split(" ")));
    arguments.addAll(List.of(more));
    if (cli == Cli.NOMAD) {
      return cluster.nomad(arguments.toArray(String[]::new)).succeeds();
    }
    arguments.add("-address=" + cluster.address());
    if (!words.contains(" -token=")) {
      arguments.add("-token=" + manager);
    }
    return InProcessCli.offline(arguments.toArray(String[]::new)).succeeds();
  }

  private static String found(String pattern, String text) {
    assertThat(text).containsPattern(pattern);
    return Pattern.compile(pattern).matcher(text).results().findFirst().orElseThrow().group();
  }
}
