package dev.steppe.e2e;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's links lead somewhere, as GitHub renders them. */
class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern LINK = Pattern.compile("]\\((?![a-z]+:)([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");

  @Test
  void everyRelativeLinkAndAnchorResolves() throws IOException {
    var broken = new ArrayList<String>();
    List<Path> pages = new ArrayList<>(pagesIn(ROOT, 1));
    pages.addAll(pagesIn(ROOT.resolve("docs"), Integer.MAX_VALUE));
    for (Path page : pages) {
      brokenLinks(page).forEach(link -> broken.add(page + ": " + link));
    }

    assertThat(pages).hasSizeGreaterThan(30);
    assertThat(broken).isEmpty();
  }

  @Test
  void theIndexListsEveryPage() throws IOException {
    Path index = ROOT.resolve("docs/README.md");
    Set<Path> listed = links(index).stream().map(index::resolveSibling).collect(toSet());

    assertThat(pagesIn(ROOT.resolve("docs"), Integer.MAX_VALUE))
        .filteredOn(page -> !page.equals(index))
        .isSubsetOf(listed);
  }

  @Test
  void aMissingPageOrHeadingIsNoticed(@TempDir Path folder) throws IOException {
    Path page =
        Files.writeString(
            folder.resolve("page.md"),
            """
            # The `exec` driver, again
            # The `exec` driver, again
            ```sh
            # A comment [in](code.md)
            ```
            [a](#the-exec-driver-again) [b](page.md#the-exec-driver-again-1) [c](https://example.com)
            [d](gone.md) [e](#a-comment) `f[0](x)`
            """);

    assertThat(brokenLinks(page)).containsExactly("gone.md", "#a-comment");
  }

  private static List<String> brokenLinks(Path page) throws IOException {
    var broken = new ArrayList<String>();
    for (String link : links(page)) {
      String[] parts = link.split("#", 2);
      Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
      if (!Files.exists(target) || (parts.length == 2 && !anchors(target).contains(parts[1]))) {
        broken.add(link);
      }
    }
    return broken;
  }

  private static List<String> links(Path page) throws IOException {
    String text = prose(page).replaceAll("`[^`\n]*`", "");
    return LINK.matcher(text).results().map(link -> link.group(1)).toList();
  }

  /** A repeated heading gets a number. */
  private static Set<String> anchors(Path page) throws IOException {
    var anchors = new HashSet<String>();
    for (var heading : HEADING.matcher(prose(page)).results().toList()) {
      String slug =
          heading.group(1).toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
      String anchor = slug;
      for (int repeat = 1; !anchors.add(anchor); repeat++) {
        anchor = slug + "-" + repeat;
      }
    }
    return anchors;
  }

  private static String prose(Path page) throws IOException {
    return Files.readString(page).replaceAll("(?ms)^ *```.*?^ *```", "");
  }

  private static List<Path> pagesIn(Path folder, int depth) throws IOException {
    try (Stream<Path> files = Files.walk(folder, depth)) {
      return files.filter(file -> file.toString().endsWith(".md")).toList();
    }
  }
}
