package dev.steppe.ui.job;

import dev.steppe.api.job.JobVersions;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.core.cluster.Deployment;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What happened to a job within a period that ends about now. Places are in percent of it. */
record Timeline(List<Lane> lanes, List<Tick> ticks) {
  private static final List<Duration> PERIODS =
      Stream.of(2, 10, 60, 6 * 60, 24 * 60, 7 * 24 * 60, 30 * 24 * 60)
          .map(Duration::ofMinutes)
          .toList();
  private static final int SLOTS = 60;
  private static final int TALLEST = 26;
  private static final int LABEL_ROOM = 8;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("HH:mm", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final DateTimeFormatter DAY =
      DateTimeFormatter.ofPattern("d MMM", Locale.ENGLISH).withZone(ZoneOffset.UTC);

  record Lane(String name, String summary, List<Mark> marks) {
    public String words() {
      return marks.stream()
          .map(mark -> mark.words() + ". ")
          .collect(Collectors.joining("", name + ": " + summary + ". ", ""));
    }
  }

  record Mark(String kind, double x, double width, int height, String label, String words) {}

  record Tick(int x, String label) {}

  /** Its end moves a slot at a time, so that the picture of an idle job seldom changes. */
  private record Window(Instant start, Duration period) {
    static Window of(Duration period, Instant now) {
      long slot = period.toSeconds() / SLOTS;
      return new Window(
          Instant.ofEpochSecond((now.getEpochSecond() / slot + 1) * slot).minus(period), period);
    }

    boolean holds(Instant at) {
      return !at.isBefore(start);
    }

    double x(Instant at) {
      return Math.clamp(
              10_000 * Duration.between(start, at).toMillis() / period.toMillis(), 0, 9999)
          / 100.0;
    }

    Instant at(double x) {
      return start.plusSeconds(Math.round(period.toSeconds() * x / 100));
    }
  }

  /**
   * @param versions the newest first; likewise {@code deployments}
   * @param asked the period, or null for the shortest that holds every version
   */
  static Timeline of(
      List<JobVersions.Outline> versions,
      List<Stored<Deployment>> deployments,
      List<Instant> restarts,
      @Nullable Duration asked,
      Instant now) {
    Duration period =
        PERIODS.stream()
            .filter(each ->
                asked == null
                    ? Window.of(each, now).holds(versions.getLast().submittedAt())
                    : each.compareTo(asked) >= 0)
            .findFirst()
            .orElse(PERIODS.getLast());
    Window window = Window.of(period, now);
    DateTimeFormatter format = period.toDays() > 1 ? DAY : TIME;
    return new Timeline(
        List.of(
            versions(versions, window),
            deployments(deployments, window),
            restarts(restarts, window)),
        IntStream.of(0, 50, 100)
            .mapToObj(x -> new Tick(x, x == 100 ? "now" : format.format(window.at(x)) + " UTC"))
            .toList());
  }

  private static Lane versions(List<JobVersions.Outline> versions, Window window) {
    List<Mark> marks = new ArrayList<>();
    double labelled = Double.MAX_VALUE;
    for (JobVersions.Outline version : versions) {
      if (window.holds(version.submittedAt())) {
        double x = window.x(version.submittedAt());
        boolean room = labelled - x >= LABEL_ROOM;
        labelled = room ? x : labelled;
        marks.add(
            new Mark(
                "version",
                x,
                0,
                14,
                room ? "v" + version.number() : "",
                "Version %d at %s".formatted(version.number(), moment(version.submittedAt()))));
      }
    }
    return new Lane("Versions", count(marks.size()), marks.reversed());
  }

  private static Lane deployments(List<Stored<Deployment>> deployments, Window window) {
    List<Mark> marks = new ArrayList<>();
    for (Stored<Deployment> stored : deployments.reversed()) {
      Deployment deployment = stored.value();
      Instant end = deployment.active() ? window.at(100) : stored.modifiedAt();
      if (window.holds(end)) {
        double x = window.x(deployment.createdAt());
        String status = deployment.status().wireName();
        marks.add(
            new Mark(
                status,
                x,
                window.x(end) - x,
                deployment.status() == Deployment.Status.FAILED ? TALLEST : 14,
                "",
                "Version %d from %s, %s"
                    .formatted(deployment.version(), moment(deployment.createdAt()), status)));
      }
    }
    long failed = marks.stream().filter(mark -> mark.kind().equals("failed")).count();
    return new Lane(
        "Deployments",
        count(marks.size()) + (failed == 0 ? "" : ", %d failed".formatted(failed)),
        marks);
  }

  private static Lane restarts(List<Instant> restarts, Window window) {
    double width = 100.0 / SLOTS;
    var bySlot = new TreeMap<Integer, Integer>();
    restarts.stream()
        .filter(window::holds)
        .forEach(at -> bySlot.merge((int) (window.x(at) / width), 1, Integer::sum));
    IntSummaryStatistics counts =
        bySlot.values().stream().mapToInt(Integer::intValue).summaryStatistics();
    List<Mark> marks = new ArrayList<>();
    bySlot.forEach((slot, count) ->
        marks.add(
            new Mark(
                "restarts",
                slot * width,
                width * 0.7,
                Math.max(4, TALLEST * count / counts.getMax()),
                "",
                "%d from %s".formatted(count, moment(window.at(slot * width))))));
    return new Lane("Restarts", count(counts.getSum()), marks);
  }

  private static String count(long count) {
    return count == 0 ? "none" : Long.toString(count);
  }

  private static String moment(Instant at) {
    return "%s %s UTC".formatted(DAY.format(at), TIME.format(at));
  }
}
