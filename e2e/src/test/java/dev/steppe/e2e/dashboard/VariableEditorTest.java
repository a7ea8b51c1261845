package dev.steppe.e2e.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class VariableEditorTest extends AtTheDashboard {
  @Test
  void anEditShowsWhomItRestartsAndLeavesOtherValuesAsTheyAre() {
    String awkward = "\n</textarea>, a\r\nb\n";
    put(
        "var/nomad/jobs/mailer",
        Map.of("Items", Map.of("cert", awkward, "old", "x", "password", "one")));
    String template =
        """
        template {
          destination = "local/password"
          splay       = "0s"
          data        = "{{ with nomadVar \\"nomad/jobs/mailer\\" }}{{ .password }}{{ end }}"
        }
        """;
    run(ShellJob.service("mailer", 1, template, ShellJob.SLEEP));
    visit.page.navigate("/ui/jobs/mailer@default");
    visit.sees("successful");

    visit.page.navigate("/ui/variables/var/nomad/jobs/mailer@default");
    visit.press("Edit");
    visit.page.getByLabel("Remove").nth(1).check();
    values().nth(2).fill("two");
    visit.press("Plan");
    visit.sees(
        "Removes old",
        "Changes password",
        "Task main of mailer.app will restart",
        "1 job is affected");
    visit.isAccessible();
    visit.page.getByLabel("New key").fill("user");
    visit.page.getByLabel("New value").fill("ann");
    visit.press("Save");
    visit.sees("Adds user");
    assertThat(items("nomad/jobs/mailer")).containsEntry("password", "one");
    visit.press("Save");

    visit.sees("Reveal the values");
    assertThat(items("nomad/jobs/mailer"))
        .isEqualTo(Map.of("cert", awkward, "password", "two", "user", "ann"));
  }

  @Test
  void aNewVariableReplacesNoneAndAnEditUndoesNoChangeAndBreaksNoLock() {
    put("var/editor/taken", Map.of("Items", Map.of("a", "1")));
    visit.page.navigate("/ui/variables");
    visit.follow("New variable");
    visit.page.getByLabel("New key").fill("a");
    visit.page.getByLabel("New value").fill("1,2");
    Locator path = visit.page.locator("main [name=path]");
    for (var refused :
        List.of(List.of("no good", "invalid path"), List.of("editor/taken", "exists already"))) {
      path.fill(refused.getFirst());
      visit.press("Plan");
      assertThat(path).hasAccessibleDescription(Pattern.compile(refused.getLast()));
    }
    visit.isAccessible();
    path.fill("editor/fresh");
    visit.press("Plan");
    visit.sees("Adds a", "Nothing restarts");
    visit.press("Save");
    visit.sees("Reveal the values");
    assertThat(items("editor/fresh")).isEqualTo(Map.of("a", "1,2"));

    visit.press("Edit");
    values().first().fill("mine");
    visit.press("Plan");
    put("var/editor/fresh", Map.of("Items", Map.of("a", "theirs")));
    visit.press("Save");
    assertThat(visit.page.locator("#said")).containsText("changed after you opened it");
    assertThat(values().first()).hasValue("mine");

    put("var/editor/fresh?lock-acquire", Map.of("Lock", Map.of("TTL", "1h")));
    visit.press("Save");
    assertThat(visit.page.locator("#said")).containsText("is locked");
    assertThat(items("editor/fresh")).isEqualTo(Map.of("a", "theirs"));
    visit.page.reload();
    visit.sees("It is locked");
    assertThat(visit.page.locator("main button")).hasText("Reveal the values");
    visit.consoleErrors.removeIf(error -> error.matches(".*status of 40[09].*"));
  }

  private Locator values() {
    return visit.page.locator("main textarea");
  }

  private static Map<String, String> items(String path) {
    return cluster
        .get("/v1/var/" + path)
        .path("Items")
        .propertyStream()
        .collect(Collectors.toMap(Map.Entry::getKey, item -> item.getValue().asString()));
  }
}
