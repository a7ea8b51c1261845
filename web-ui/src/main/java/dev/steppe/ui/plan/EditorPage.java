package dev.steppe.ui.plan;

import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.hcl.source.Range;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The editor, with the errors or the plan of what it holds.
 *
 * @param stale why the plan that was applied no longer held, or empty
 */
record EditorPage(EditorForm draft, List<Mistake> mistakes, @Nullable Ready plan, String stale) {

  /** {@code line} is that of the job's text, or 0 if the mistake is elsewhere. */
  record Mistake(int line, String text) {
    static Mistake of(Diagnostic diagnostic) {
      Range range = diagnostic.range();
      return new Mistake(
          range != null && range.source().name().equals(EditorForm.JOB_FILE) ? range.line() : 0,
          diagnostic.render());
    }
  }

  /**
   * A plan that can be applied.
   *
   * @param evaluated the job as it was planned, since functions such as uuidv4 never repeat
   */
  record Ready(
      PlanSummary picture,
      List<Mistake> advice,
      String digest,
      String evaluated,
      boolean mayApply,
      boolean needsApproval) {}

  static EditorPage of(EditorForm draft) {
    return new EditorPage(draft, List.of(), null, "");
  }
}
