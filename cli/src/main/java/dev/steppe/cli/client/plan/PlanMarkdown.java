package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Screen;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reports as a pull request's comment. Users' text stays inside code, where it is only text. */
final class PlanMarkdown {
  private static final Pattern BACKTICKS = Pattern.compile("`+");

  private static final Pattern WORD = Pattern.compile("[^ ]+");

  /** A word that is no markup, link, mention or emoji. */
  private static final Pattern PLAIN =
      Pattern.compile("[\"(]?[\\p{L}\\p{N}][\\p{L}\\p{N}-]*[\")]?[.,:]?");

  /** GitHub takes 65,536 characters. */
  private static final int MAX_BYTES = 60_000;

  private static final int CUT_WIDTH = 200;

  private static final int NAMESPACES_SHOWN = 10;
  private static final String SHORTENED =
      "\n*Shortened to fit a comment. The text format has all of it.*\n";

  private PlanMarkdown() {}

  /** The first report sums up any others, and so is cut least. */
  static String of(String cluster, Stream<String> namespaces, List<PlanReport> reports) {
    PlanReport first = reports.getFirst();
    String head = "### %s\n\n%s\n".formatted(headline(first), place(cluster, namespaces));
    List<PlanReport> others = reports.subList(1, reports.size());
    String page = head + body(first, others, Integer.MAX_VALUE, Integer.MAX_VALUE);
    for (int lines = 1024; lines > 0 && isTooLong(page); lines /= 2) {
      page = head + body(first, others, lines, CUT_WIDTH) + SHORTENED;
    }
    for (int lines = 1024; lines > 0 && isTooLong(page); lines /= 2) {
      page = head + sections(first, lines, CUT_WIDTH) + SHORTENED;
    }
    return page;
  }

  private static boolean isTooLong(String page) {
    return page.getBytes(StandardCharsets.UTF_8).length > MAX_BYTES;
  }

  private static String place(String cluster, Stream<String> namespaces) {
    List<String> names = namespaces.distinct().sorted().map(PlanMarkdown::code).toList();
    String in =
        switch (names.size()) {
          case 0 -> "";
          case 1 -> ", namespace " + names.getFirst();
          default ->
              names.size() > NAMESPACES_SHOWN
                  ? ", %d namespaces".formatted(names.size())
                  : ", namespaces " + String.join(", ", names);
        };
    return "Cluster %s%s.".formatted(code(cluster), in);
  }

  private static String body(PlanReport first, List<PlanReport> others, int lines, int width) {
    var page =
        new StringBuilder(sections(first, others.isEmpty() ? lines : Integer.MAX_VALUE, width));
    for (PlanReport report : others) {
      page.append("\n#### %s\n%s".formatted(headline(report), sections(report, lines, width)));
    }
    return page.toString();
  }

  private static String sections(PlanReport report, int lines, int width) {
    var page = new StringBuilder();
    for (PlanReport.Section section : report.sections()) {
      boolean diff = section.title().equals("Changes");
      int more = section.lines().size() - lines;
      String body =
          section.lines().stream()
                  .limit(lines)
                  .map(line -> cut(line(line, diff), width))
                  .collect(Collectors.joining("\n"))
              + (more > 0 ? "\n… and " + Phrases.count(more, "more line") : "");
      String fence = fenceFor(body, 3);
      page.append(
          "\n**%s**\n\n%s%s\n%s\n%s\n"
              .formatted(escape(section.title()), fence, diff ? "diff" : "text", body, fence));
    }
    return page.toString();
  }

  private static String headline(PlanReport report) {
    return escape(cut(report.headline().text(), 2 * CUT_WIDTH));
  }

  private static String cut(String text, int width) {
    return text.codePointCount(0, text.length()) <= width
        ? text
        : text.substring(0, text.offsetByCodePoints(0, width)) + "…";
  }

  private static String line(PlanReport.Line line, boolean diff) {
    String indent = "  ".repeat(line.depth());
    String text = Screen.printable(line.text().text() + line.bracketedNote());
    // A diff is coloured by the first column, in which "!" marks a change.
    return diff && text.matches("(?s)[-+~] .*")
        ? text.substring(0, 1).replace('~', '!') + indent + text.substring(1)
        : indent + text;
  }

  private static String fenceFor(String body, int least) {
    int longest =
        BACKTICKS.matcher(body).results().mapToInt(run -> run.group().length()).max().orElse(0);
    return "`".repeat(Math.max(least, longest + 1));
  }

  /** A backslash would not do: forges find mentions and links in the rendered text. */
  private static String escape(String text) {
    return WORD.matcher(text)
        .replaceAll(word ->
            Matcher.quoteReplacement(
                PLAIN.matcher(word.group()).matches() ? word.group() : code(word.group())));
  }

  private static String code(String text) {
    String fence = fenceFor(text, 1);
    String pad = fence.length() > 1 ? " " : "";
    return fence + pad + text.replaceAll("\\p{Cc}", " ") + pad + fence;
  }
}
