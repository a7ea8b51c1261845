package dev.steppe.e2e.dashboard;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.steppe.e2e.dashboard.FormsTest.JOB;
import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The editor keeps its author's text, and undoes nobody's change. */
class EditorTest extends AtTheDashboard {
  private static final String EDIT = "/ui/run?job=till@default";

  @Test
  void anEditIsOfferedOnTopOfAColleaguesAndNamesThem() {
    submit(JOB, JOB);
    Browser.Visit ana =
        browser
            .visit(cluster.address())
            .signIn(token("ana", "namespace \"default\" { policy = \"write\" }"));
    visit.page.navigate(EDIT);
    ana.page.navigate(EDIT);
    edit(ana, "red", "blue");
    ana.press("Apply this plan");
    ana.page.context().close();

    // A plan under a mistyped name must not make the editor forget what the edit began from.
    edit(visit, "\"till\"", "\"tll\"");
    visit.sees("tll is new");
    source(visit).fill(JOB);
    edit(visit, "small", "large");

    visit.sees("Version 1 by ana", "Your edit has been put on top");
    assertThat(visit.page.locator("#meanwhile")).containsText("COLOUR");
    assertThat(visit.page.locator("#plan")).not().containsText("COLOUR");
    String both = JOB.replace("red", "blue").replace("small", "large");
    assertThat(source(visit)).hasValue(both);
    visit.isAccessible();

    String huge = both.replace("large", "huge");
    submit(huge, huge);
    visit.press("Apply this plan");

    visit.sees("nothing was applied", "Version 2 by Bootstrap Token", "You both changed");
    assertThat(source(visit).inputValue()).contains("blue", "large", "huge");
    source(visit).fill(both);
    visit.press("Plan");
    visit.press("Apply this plan");
    assertThat(savedText(3)).isEqualTo(both);
  }

  @Test
  void aScaleLeavesTheTextAndACommentCanBeSaved() {
    submit(JOB, JOB);
    visit.page.navigate("/ui/review?job=till@default&action=stop");
    scaleTo(2);
    visit.press("Stop");
    visit.sees("Changed since you began", "Version 1 by Bootstrap Token");

    visit.page.navigate(EDIT);
    String scaled = JOB.replace("count = 1", "count = 2");
    assertThat(source(visit)).hasValue(scaled);
    edit(visit, "shop team", "till team");
    visit.sees("No changes");
    visit.press("Save the text");
    assertThat(savedText(1)).isEqualTo(scaled.replace("shop team", "till team"));

    String computed = JOB.replace("count = 1", "count = var.release");
    submit(computed, computed);
    scaleTo(3);
    visit.page.navigate(EDIT);
    assertThat(source(visit)).hasValue(computed);
    visit.sees("was scaled to 3, but this text gives it 1");
  }

  @Test
  void aStoppedJobThatReadsAFileIsStartedWithoutTheEditor() {
    String text = JOB.replace("\"red\"", "file(\"colour.txt\")");
    submit(JOB, text);
    cluster.api().jobs().stop("till", false, false);
    visit.page.navigate("/ui/jobs/till@default");

    visit.follow("Start…");
    visit.sees("1 created");
    visit.isAccessible();
    visit.press("Start");

    visit.page.navigate("/ui/jobs/till@default");
    visit.seesStatus("running");
    assertThat(savedText(2)).isEqualTo(text);
  }

  /** As the CLI does, which evaluates {@code text} itself. */
  private static void submit(String evaluated, String text) {
    put(
        "jobs",
        Map.of(
            "Job", put("jobs/parse", Map.of("JobHCL", evaluated, "Canonicalize", true)),
            "Submission", Map.of("Source", text, "Format", "hcl2")));
  }

  private static void scaleTo(int count) {
    eventually()
        .until(() ->
            cluster.get("/v1/job/till/deployment").path("Status").asString().equals("successful"));
    put("job/till/scale", Map.of("Count", count, "Target", Map.of("Group", "app")));
  }

  private static String savedText(int version) {
    return cluster.get("/v1/job/till/submission?version=" + version).path("Source").asString();
  }

  private static void edit(Browser.Visit person, String before, String after) {
    source(person).fill(source(person).inputValue().replace(before, after));
    person.press("Plan");
  }

  private static Locator source(Browser.Visit person) {
    return person.page.locator("#source");
  }
}
