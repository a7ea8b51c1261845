package dev.steppe.jobspec.validate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.hcl.HclWriter;
import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.job.Corpus;
import dev.steppe.jobspec.job.Template;
import dev.steppe.jobspec.job.TestJobs;
import dev.steppe.jobspec.template.TextTemplate;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class TemplateRulesTest {
  private static Findings check(String data) {
    String block =
        "template {\ndestination = \"a\"\ndata = %s\n}".formatted(HclWriter.string(data));
    return Admission.check(TestJobs.file(TestJobs.text("", "", block)));
  }

  private static String errors(String data) {
    return check(data).errors().stream().map(Diagnostic::message).collect(Collectors.joining());
  }

  @Test
  void aSoundTemplateIsAdmitted() {
    Findings findings =
        check("{{ key \"a\" }}{{ nomadVar \"nomad/jobs\" }}{{ file \"/local/b\" }}");

    assertThat(findings.errors()).isEmpty();
    assertThat(findings.warnings()).isEmpty();
  }

  @Test
  void mistakesAndMissingFunctionsAreNamedBeforeAnythingRuns() {
    assertThat(errors("a\n{{ if 1 }}"))
        .contains("template[\"a\"].data", "line 2, column 4", "no end");
    assertThat(errors("{{ nope }}")).contains("no function \"nope\"");

    assertThat(errors("{{ plugin \"a\" }}")).contains("\"plugin\"", "not supported");
    assertThat(errors("{{ sprig_uuidv4 }}")).contains("\"sprig_uuidv4\"", "not supported");
    assertThat(errors("{{ file \"/etc/hosts\" }}")).contains("outside the allocation");
  }

  @Test
  void aWaitCannotEndBeforeItsMinimum() {
    String block =
        "template {\ndestination = \"a\"\ndata = \"a\"\nwait {\nmin = \"5s\"\nmax = \"1s\"\n}\n}";

    assertThat(Admission.check(TestJobs.file(TestJobs.text("", "", block))).errors())
        .singleElement()
        .asString()
        .contains("longer than its max");
  }

  @Test
  void aSourceIsNotSilentlyPassedOverForData() {
    String block = "template {\ndestination = \"a\"\ndata = \"a\"\nsource = \"local/b\"\n}";

    assertThat(Admission.check(TestJobs.file(TestJobs.text("", "", block))).errors())
        .singleElement()
        .asString()
        .contains("source cannot be used together with data");
  }

  @Test
  void readingFromVaultWithNoVaultBlockIsWarnedOf() {
    assertThat(check("{{ with secret \"a\" }}{{ end }}").warnings())
        .singleElement()
        .asString()
        .contains("line 1, column 9", "no vault block");
  }

  @Tag("corpus")
  @Test
  void everyTemplateInTheCorpusParsesAndLacksNoFunction() {
    List<Template> templates =
        Corpus.samples().stream()
            .filter(sample -> sample.source().text().contains("template"))
            .flatMap(sample -> sample.read().job().groups().stream())
            .flatMap(group -> group.tasks().stream())
            .flatMap(task -> task.templates().stream())
            .toList();

    assertThat(templates).hasSizeGreaterThan(100);
    assertThat(
            templates.stream()
                .flatMap(template -> TextTemplate.parse(template.data(), template).uses().stream())
                .filter(use -> use.refusal().isPresent())
                .map(TextTemplate.Use::function))
        .isEmpty();
  }
}
