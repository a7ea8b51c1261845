package dev.steppe.cli.client.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.cli.client.output.Span;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanMarkdownTest {

  @Test
  void usersTextIsNoMentionLinkOrMarkup() {
    var report = report("Job \"@all www.example.com <b> #1 a`b\nc\" will change.", 1, "```\n# out");

    assertThat(PlanMarkdown.of("http://a", Stream.of("b", "a", "b"), List.of(report)))
        .isEqualTo(
            """
            ### Job `"@all` `www.example.com` `<b>` `#1` `` a`b c" `` will change.

            Cluster `http://a`, namespaces `a`, `b`.

            **Rollout**

            ````text
            ```
            # out
            ````
            """);
  }

  @ParameterizedTest
  @CsvSource({"1, 1, 100000", "1, 2000, 50", "40, 40, 80", "200, 200, 300"})
  void whateverItsSizeItFitsAComment(int reports, int lines, int width) {
    PlanReport summary = report("All.", lines, "語".repeat(width));
    List<PlanReport> all =
        new ArrayList<>(Collections.nCopies(reports - 1, report("One.", 100, "x".repeat(80))));
    all.addFirst(summary);

    String page = PlanMarkdown.of("http://a", Stream.of("shop"), all);

    assertThat(page.getBytes(StandardCharsets.UTF_8)).hasSizeLessThan(65_536);
    assertThat(page)
        .startsWith("### All.\n\nCluster `http://a`, namespace `shop`.")
        .contains("語")
        .endsWith("```\n\n*Shortened to fit a comment. The text format has all of it.*\n");
  }

  private static PlanReport report(String headline, int lines, String line) {
    return new PlanReport(
        Span.of(headline),
        List.of(
            new PlanReport.Section(
                "Rollout", Collections.nCopies(lines, PlanReport.Line.of(line)))));
  }
}
