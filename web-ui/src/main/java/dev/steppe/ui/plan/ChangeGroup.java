package dev.steppe.ui.plan;

import dev.steppe.jobspec.diff.JobDiff;
import dev.steppe.jobspec.job.Change;
import dev.steppe.jobspec.job.Effect;
import dev.steppe.jobspec.job.Job;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The changes to a job itself, or to one of its groups. Secrets in them are already masked. */
public record ChangeGroup(String title, List<Line> lines) {

  /**
   * {@code kind} is added, deleted or edited; {@code effect} says what the change does to
   * instances.
   */
  public record Line(
      String kind, String path, String before, String after, String effect, boolean restarts) {
    static Line of(Change change) {
      String effect =
          switch (change.effect()) {
            case STORED -> "restarts nothing";
            case IN_PLACE -> "in place";
            case HEALTH_GATED -> "in place, health-gated";
            case IN_PLACE_IF_FITS -> "in place if it fits";
            case REPLACE -> "forces restart";
          };
      return new Line(
          change.kind().name().toLowerCase(Locale.ROOT),
          change.path(),
          change.before(),
          change.after(),
          effect,
          change.effect() == Effect.REPLACE);
    }
  }

  public static List<ChangeGroup> between(Job before, Job after) {
    Map<String, List<Change>> byGroup = new LinkedHashMap<>();
    Stream.concat(after.groups().stream(), before.groups().stream())
        .forEach(group ->
            byGroup.computeIfAbsent(group.name(), name -> JobDiff.forGroup(before, after, name)));
    return of(byGroup);
  }

  /** A change to the job is listed under every group that it reaches; once is enough. */
  static List<ChangeGroup> of(Map<String, List<Change>> byGroup) {
    Predicate<Change> ofJob = change -> change.path().startsWith("job.");
    List<ChangeGroup> groups = new ArrayList<>();
    groups.add(
        new ChangeGroup(
            "The job",
            byGroup.values().stream()
                .flatMap(List::stream)
                .filter(ofJob)
                .map(Line::of)
                .distinct()
                .toList()));
    byGroup.forEach((name, changes) ->
        groups.add(
            new ChangeGroup(
                "Group " + name, changes.stream().filter(ofJob.negate()).map(Line::of).toList())));
    return groups.stream().filter(group -> !group.lines().isEmpty()).toList();
  }
}
