package dev.steppe.ui.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Joins two edits of one text. Lines that they change differently are both kept, between markers.
 */
final class LineMerge {
  static final String YOURS = "<<<<<<< yours";
  static final String THEIRS = ">>>>>>> theirs";

  /** Beyond this, all between the first and the last changed line counts as one change. */
  private static final long MOST_COMPARISONS = 4_000_000;

  /** Replaces the original's lines from {@code start} up to {@code end}. */
  private record Hunk(int start, int end, List<String> lines, boolean yours) {}

  private LineMerge() {}

  static String of(String original, String yours, String theirs) {
    List<String> base = lines(original);
    List<Hunk> hunks =
        Stream.concat(
                hunks(base, lines(yours), true).stream(),
                hunks(base, lines(theirs), false).stream())
            .sorted(Comparator.comparingInt(Hunk::start).thenComparingInt(Hunk::end))
            .toList();
    List<String> merged = new ArrayList<>();
    int end = 0;
    for (int first = 0, next = 0; first < hunks.size(); first = next) {
      int start = hunks.get(first).start();
      merged.addAll(base.subList(end, start));
      end = start;
      while (next < hunks.size()
          && (hunks.get(next).start() < end || hunks.get(next).end() == start || next == first)) {
        end = Math.max(end, hunks.get(next++).end());
      }
      merged.addAll(join(base, start, end, hunks.subList(first, next)));
    }
    merged.addAll(base.subList(end, base.size()));
    return String.join("\n", merged);
  }

  private static List<String> join(List<String> base, int start, int end, List<Hunk> overlapping) {
    if (overlapping.size() == 1) {
      return overlapping.getFirst().lines();
    }
    List<String> yours = side(base, start, end, overlapping.stream().filter(Hunk::yours).toList());
    List<String> theirs =
        side(base, start, end, overlapping.stream().filter(hunk -> !hunk.yours()).toList());
    return yours.equals(theirs)
        ? yours
        : Stream.of(List.of(YOURS), yours, List.of("======="), theirs, List.of(THEIRS))
            .flatMap(List::stream)
            .toList();
  }

  private static List<String> side(List<String> base, int start, int end, List<Hunk> hunks) {
    List<String> lines = new ArrayList<>();
    int at = start;
    for (Hunk hunk : hunks) {
      lines.addAll(base.subList(at, hunk.start()));
      lines.addAll(hunk.lines());
      at = hunk.end();
    }
    lines.addAll(base.subList(at, end));
    return lines;
  }

  private static List<Hunk> hunks(List<String> base, List<String> edited, boolean yours) {
    int head = 0;
    int rows = base.size();
    int columns = edited.size();
    while (head < Math.min(rows, columns) && base.get(head).equals(edited.get(head))) {
      head++;
    }
    while (head < Math.min(rows, columns) && base.get(rows - 1).equals(edited.get(columns - 1))) {
      rows--;
      columns--;
    }
    List<int[]> shared = shared(base.subList(head, rows), edited.subList(head, columns));
    shared.add(new int[] {rows - head, columns - head});
    List<Hunk> hunks = new ArrayList<>();
    int row = head;
    int column = head;
    for (int[] pair : shared) {
      if (head + pair[0] > row || head + pair[1] > column) {
        hunks.add(new Hunk(row, head + pair[0], edited.subList(column, head + pair[1]), yours));
      }
      row = head + pair[0] + 1;
      column = head + pair[1] + 1;
    }
    return hunks;
  }

  /** The positions, in both, of the lines of a longest common subsequence. */
  private static List<int[]> shared(List<String> left, List<String> right) {
    List<int[]> pairs = new ArrayList<>();
    if ((left.size() + 1L) * (right.size() + 1L) > MOST_COMPARISONS) {
      return pairs;
    }
    int[][] longest = new int[left.size() + 1][right.size() + 1];
    for (int i = left.size() - 1; i >= 0; i--) {
      for (int j = right.size() - 1; j >= 0; j--) {
        longest[i][j] =
            left.get(i).equals(right.get(j))
                ? longest[i + 1][j + 1] + 1
                : Math.max(longest[i + 1][j], longest[i][j + 1]);
      }
    }
    for (int i = 0, j = 0; i < left.size() && j < right.size(); ) {
      if (left.get(i).equals(right.get(j))) {
        pairs.add(new int[] {i++, j++});
      } else if (longest[i + 1][j] >= longest[i][j + 1]) {
        i++;
      } else {
        j++;
      }
    }
    return pairs;
  }

  private static List<String> lines(String text) {
    return List.of(text.split("\n", -1));
  }
}
