package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.output.Span;
import dev.steppe.wire.json.Wire;
import java.util.stream.Stream;

/** What became of one saved plan. {@code detail} says why, unless it succeeded. */
record ApplyResult(SavedPlan plan, Kind kind, boolean changedJob, String detail) {

  enum Kind {
    APPLIED("applied"),
    SUBMITTED("submitted"),
    UNCHANGED("unchanged"),
    ALREADY_APPLIED("already applied"),
    FAILED("failed"),
    WAITING("waits for room"),
    UNKNOWN("unknown"),
    REFUSED("refused"),
    NOT_TRIED("not tried");

    final String label;

    Kind(String label) {
      this.label = label;
    }
  }

  @Wire
  record AppliedJob(
      String namespace, String jobId, String result, boolean changed, String detail) {}

  static ApplyResult untouched(SavedPlan plan, Kind kind, String detail) {
    return new ApplyResult(plan, kind, false, detail);
  }

  boolean succeeded() {
    return switch (kind) {
      case APPLIED, SUBMITTED, UNCHANGED, ALREADY_APPLIED -> true;
      case FAILED, WAITING, UNKNOWN, REFUSED, NOT_TRIED -> false;
    };
  }

  AppliedJob json() {
    return new AppliedJob(
        plan.namespace(), plan.id(), kind.label.replace(' ', '-'), changedJob, detail);
  }

  Stream<PlanReport.Line> lines() {
    String text = "%-15s  %s".formatted(kind.label, plan.id());
    Span span =
        succeeded() ? Span.good(text) : kind == Kind.NOT_TRIED ? Span.of(text) : Span.bad(text);
    return PlanReport.Line.above(FolderReport.line(span, plan.namespace(), plan.file()), detail);
  }
}
