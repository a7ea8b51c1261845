package dev.steppe.ui.plan;

import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.jobspec.diff.JobEquivalence;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.JobFile;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.render.JobHcl;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;

/**
 * Finds the text to edit for a job: its author's, for as long as only counts have changed since.
 */
@Component
class JobTexts {
  private static final int TEXTS_TRIED = 10;
  private static final Pattern PLAIN_COUNT =
      Pattern.compile("(?:\"?count\"?\\s*[=:]\\s*)?(\\d+)", Pattern.CASE_INSENSITIVE);

  /** {@code cautions} name the counts that were scaled, and that the text would set back. */
  record Found(EditBase base, List<String> cautions) {}

  private final JobVersions versions;

  JobTexts(JobVersions versions) {
    this.versions = versions;
  }

  Found of(StoredJob stored) {
    Job job = Copy.with(stored.job(), Job::stop, false);
    List<String> cautions = new ArrayList<>();
    EditorForm text =
        versions.numbersWithSource(stored, TEXTS_TRIED).stream()
            .filter(number ->
                JobEquivalence.same(uncounted(versions.get(stored, number).job()), uncounted(job)))
            .findFirst()
            .flatMap(number -> versions.source(stored.versionKey(number)))
            .map(source -> withCountsOf(job, EditorForm.of(source), cautions))
            .orElseGet(() -> new EditorForm(JobHcl.render(job), "", List.of()));
    return new Found(
        new EditBase(stored.key().toString(), stored.version().value().number(), text), cautions);
  }

  private static Job uncounted(Job job) {
    return Copy.with(
        Copy.with(job, Job::stop, false),
        Job::groups,
        job.groups().stream().map(group -> Copy.with(group, TaskGroup::count, 0)).toList());
  }

  private static EditorForm withCountsOf(Job live, EditorForm text, List<String> cautions) {
    JobFile file;
    try {
      ActiveRequest.beginPlanning();
      file = text.read();
    } catch (DiagnosticsException _) {
      // It reads files, say. Planning it will tell.
      return text;
    }
    List<Range> places =
        file.job().groups().stream().map(group -> file.places().of(group, "count")).toList();
    var source = new StringBuilder(text.source());
    // From the end, so that the places of the others hold.
    for (TaskGroup group : file.job().groups().reversed()) {
      int count = live.group(group.name()).map(TaskGroup::count).orElse(group.count());
      if (count == group.count() || file.groupsWithoutCount().contains(group.name())) {
        continue;
      }
      Range place = file.places().of(group, "count");
      Matcher number = PLAIN_COUNT.matcher(place == null ? "" : place.text());
      if (place != null && number.matches() && Collections.frequency(places, place) == 1) {
        source.replace(place.start() + number.start(1), place.end(), String.valueOf(count));
      } else {
        cautions.addFirst(
            "Group \"%s\" was scaled to %d, but this text gives it %d. Applying it sets the count back."
                .formatted(group.name(), count, group.count()));
      }
    }
    return new EditorForm(source.toString(), text.variables(), text.flags());
  }
}
