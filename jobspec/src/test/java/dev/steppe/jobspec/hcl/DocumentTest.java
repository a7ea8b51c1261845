package dev.steppe.jobspec.hcl;

import static dev.steppe.jobspec.hcl.Evaluate.errors;
import static dev.steppe.jobspec.hcl.Evaluate.outline;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.text.SavedText;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentTest {
  private static final String CLEAN =
      """
      # Grüße
      job "café" { // one
        größe = "😀" /* two */
        task t { user = "root" }
        data = <<-EOF
          a
            b ${attr.x}
          EOF
      }
      last = <<EOF
      z
      EOF
      """;

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void howAFileWasSavedChangesNothing(String encoding) {
    String saved = CLEAN.strip().replace("\n", "\r\n").replace(" = ", "\t=\t");

    for (String mark : encoding.equals("UTF-8") ? List.of("", "\uFEFF") : List.of("\uFEFF")) {
      assertThat(
              outline(
                  SavedText.decode("job.hcl", (mark + saved).getBytes(Charset.forName(encoding)))))
          .isEqualTo(
              "last=\"z\\n\" job[café]{größe=\"😀\" data=\"a\\n  b $${attr.x}\\n\" task[t]{user=\"root\"}}")
          .isEqualTo(outline(CLEAN));
    }
  }

  @Test
  void anEmptyFileIsAnEmptyBody() {
    assertThat(outline("")).isEmpty();
    assertThat(outline("\uFEFF # nothing")).isEmpty();
  }

  @Test
  void dynamicIsAnOrdinaryBlockInsideConfig() {
    assertThat(
            outline("config {\n dynamic \"m\" {\n for_each = [1]\n content { x = m.value }\n }\n}"))
        .isEqualTo("config{dynamic[m]{for_each=[1] content{x=\"$${m.value}\"}}}");
  }

  @Test
  void aPlainDocumentHasNoneOfAJobsConventions() {
    Document policy =
        Hcl.evaluate(
            new Source("policy.hcl", "variables {\n path \"a/*\" { n = 1 + 1 }\n}"),
            Evaluate.SCHEMA);
    Document json =
        Hcl.evaluate(
            new Source("policy.json", "{\"group\": {\"a\": {\"x\": \"${y}\"}}}"), Evaluate.SCHEMA);
    Document computed =
        Hcl.evaluate(new Source("policy.hcl", "a = read\nb = upper(\"x\")"), Evaluate.SCHEMA);

    assertThat(outline(policy.body())).isEqualTo("variables{path[a/*]{n=2}}");
    assertThat(outline(json.body())).isEqualTo("group[a]{x=\"$${y}\"}");
    assertThat(errors(computed)).hasSize(2);
  }

  @Test
  void jsonTakesBlocksAsObjectsOrArraysAtEveryLevel() {
    assertThat(
            outline(
                "{\"job\": [{\"a\": [{\"n\": -1e1}, {\"network\": null}]}, {\"b\": {\"x\": {\"//\": null}}}]}"))
        .isEqualTo("job[a]{n=-10} job[a]{} job[b]{x={ \"//\" = null }}");
  }
}
