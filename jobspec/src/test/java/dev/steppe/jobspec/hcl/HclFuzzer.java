package dev.steppe.jobspec.hcl;

import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.hcl.tree.Attribute;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.text.SavedText;
import dev.steppe.jobspec.text.UnreadableTextException;
import java.util.List;

/**
 * The target of {@code scripts/fuzz}. Whatever the bytes, reading them must end without throwing,
 * every error must render, and every value must survive being written and read again.
 */
public final class HclFuzzer {
  private HclFuzzer() {}

  public static void fuzzerTestOneInput(byte[] bytes) {
    String text;
    try {
      text = SavedText.decode("job.hcl", bytes);
    } catch (UnreadableTextException _) {
      return;
    }
    Inputs inputs =
        Evaluate.noInputs()
            .withStrict(false)
            .withFlags(List.of("a=[1]", "b=2"))
            .withFiles(new MemoryDisk());
    Document document = Evaluate.document(text, inputs);
    document.diagnostics().forEach(HclFuzzer::checkRenders);
    if (!document.complete() && document.diagnostics().isEmpty()) {
      throw new AssertionError("part of the file was dropped with no error");
    }
    for (Attribute attribute : document.body().attributes()) {
      if (attribute.failed() && document.diagnostics().isEmpty()) {
        throw new AssertionError("an attribute failed with no error");
      }
      checkRoundTrip(attribute.value());
    }
  }

  private static void checkRenders(Diagnostic diagnostic) {
    if (!diagnostic.render().contains(diagnostic.summary())) {
      throw new AssertionError("an error lost its summary");
    }
  }

  private static void checkRoundTrip(Value value) {
    String written = HclWriter.value(value, 0);
    if (written.length() < 10_000 && !written.contains(" ".repeat(120))) {
      Document again = Hcl.evaluate(new Source("written.hcl", "x = " + written), Evaluate.SCHEMA);
      if (!again.diagnostics().isEmpty()
          || !HclWriter.value(again.body().attributes().getFirst().value(), 0).equals(written)) {
        throw new AssertionError(
            "not read back as written: " + written + " " + Evaluate.errors(again));
      }
    }
  }
}
