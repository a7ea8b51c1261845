package dev.steppe.ui.plan;

import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.hcl.source.Range;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The editor, with the errors or the plan of what it holds.
 *
 * @param stale why the plan that was applied no longer held, or empty
 * @param meanwhile what others have changed, if the draft has just been put on top of that
 */
record EditorPage(
    EditorForm draft,
    @Nullable EditBase base,
    List<Mistake> mistakes,
    @Nullable Ready plan,
    String stale,
    @Nullable Meanwhile meanwhile,
    List<String> cautions) {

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
   * @param newText whether the text is worth saving even if the job stays as it is
   */
  record Ready(
      PlanSummary picture,
      List<Mistake> advice,
      String digest,
      String evaluated,
      boolean mayApply,
      boolean needsApproval,
      boolean newText) {}

  static EditorPage of(EditorForm draft, @Nullable EditBase base, List<String> cautions) {
    return new EditorPage(draft, base, List.of(), null, "", null, cautions);
  }
}
