package dev.steppe.core.job.validate;

import dev.steppe.core.hcl.source.Diagnostic;
import dev.steppe.core.job.Artifact;
import dev.steppe.core.job.ArtifactSource;
import dev.steppe.core.job.Job;
import dev.steppe.core.job.JobFile;
import dev.steppe.core.job.Places;
import dev.steppe.core.job.Task;
import dev.steppe.core.job.Template;
import dev.steppe.core.job.Update;
import dev.steppe.core.job.schema.BlockType;
import dev.steppe.core.job.schema.Declaration;
import dev.steppe.core.job.schema.Paths;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Names what a job needs that Steppe cannot do yet, so that nothing is accepted and ignored. To
 * lift a refusal, remove {@code supported} or {@code supportedValues} from the field's declaration.
 */
public final class Support {
  private static final String SUMMARY = "Not supported yet";

  private Support() {}

  public static List<Diagnostic> refusals(JobFile file) {
    return refusals(file.job(), file.places());
  }

  public static List<Diagnostic> refusals(Job job) {
    return refusals(job, Places.UNKNOWN);
  }

  private static List<Diagnostic> refusals(Job job, Places places) {
    var report = new Spot.Report(places);
    visit(Spot.of(job, report));
    return report.errors().list();
  }

  private static void visit(Spot at) {
    for (Declaration field : BlockType.of(at.block()).fields()) {
      Object value = field.get(at.block());
      if (field.compared()
          && !field.isZero(value)
          && !Objects.equals(value, field.defaultValue())) {
        check(field, value, at);
      }
    }
    if (at.block() instanceof Task task
        && supports(BlockType.of(task).named("driver"), task.driver())) {
      at.config(task, _ -> {}).ifPresent(Support::visit);
    }
    if (at.block() instanceof Artifact artifact) {
      ArtifactSource.of(artifact, UnaryOperator.identity())
          .refusals()
          .forEach(refusal -> at.report(SUMMARY, refusal.component(), refusal.problem()));
    }
    if (at.block() instanceof Task task && task.driver().equals("raw_exec")) {
      at.children("volumeMounts")
          .forEach(mount ->
              mount.report(
                  SUMMARY,
                  Places.WHOLE_BLOCK,
                  "is not supported by raw_exec, which sees the node's own files"));
    }
    if (at.block() instanceof Template template) {
      TemplateRules.refusals(template).forEach(refusal -> at.report(SUMMARY, "data", refusal));
    }
    if (at.block() instanceof Update update
        && update.canary() > 0
        && at.job().type().runsOnEveryNode()) {
      at.report(SUMMARY, "canary", "is not supported in a system job");
    }
  }

  private static void check(Declaration field, @Nullable Object value, Spot at) {
    boolean supported = field.field().supported();
    if (field.shape().isBlock()) {
      at.children(field)
          .forEach(
              supported
                  ? Support::visit
                  : child ->
                      child.report(
                          SUMMARY,
                          Places.WHOLE_BLOCK,
                          "is not supported by this version of Steppe"));
    } else if (!supported) {
      at.report(SUMMARY, field.name(), "is not supported by this version of Steppe");
    } else if (value instanceof String text && !supports(field, text)) {
      at.report(
          SUMMARY,
          field.name(),
          "is "
              + Paths.quote(text)
              + ", but this version of Steppe supports only "
              + String.join(", ", field.field().supportedValues()));
    }
  }

  private static boolean supports(Declaration field, String value) {
    List<String> supported = List.of(field.field().supportedValues());
    return supported.isEmpty() || supported.contains(value);
  }
}
