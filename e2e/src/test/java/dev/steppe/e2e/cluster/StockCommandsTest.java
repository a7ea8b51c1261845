package dev.steppe.e2e.cluster;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.DevMode;
import dev.steppe.e2e.harness.Program;
import dev.steppe.e2e.harness.RolesApart;
import dev.steppe.e2e.harness.SecondLane;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.util.FileSystemUtils;

/**
 * Runs every command of the stock CLI, and holds docs/reference/nomad-commands.md to what came of
 * it.
 */
@Tag("slow")
@SecondLane
class StockCommandsTest {
  private static final Path FILES = Path.of("src/test/resources/e2e/stock");
  private static final Path PAGE = Path.of("../docs/reference/nomad-commands.md");
  private static final Pattern LINE =
      Pattern.compile("([a-z]+)(?: (\\d))? +([^|]+?)(?: \\| (.+))?");
  private static final Pattern LISTED =
      Pattern.compile("(?m)^(?:Subcommands|Common commands|Other commands):\\n((?:    .*\\n?)+)");
  private static final Pattern SENTENCE =
      Pattern.compile("(?s)response code: (?:400|501) \\((.+?\\.)\\)");

  /** For each name of an ID, a route and the place in its answer. */
  private static final Map<String, String> IDS =
      Map.ofEntries(
          Map.entry("role", "acl/roles /0/ID"),
          Map.entry("rule", "acl/binding-rules /0/ID"),
          Map.entry("token", "acl/tokens /1/AccessorID"),
          Map.entry("eval", "job/web/evaluations /0/ID"),
          Map.entry("alloc", "job/web/allocations /0/ID"),
          Map.entry("deployment", "job/web/deployment /ID"),
          Map.entry("policy", "scaling/policies /0/ID"),
          Map.entry("volume", "volumes?type=host /0/ID"),
          Map.entry("claim", "volumes/claims /0/ID"),
          Map.entry("node", "nodes /0/ID"),
          Map.entry("key", "operator/keyring/keys /0/KeyID"));

  private record Line(String kind, int exitCode, String words, String note) {
    static Line of(String text) {
      Matcher line = LINE.matcher(text);
      assertThat(line.matches()).as(text).isTrue();
      return new Line(
          line.group(1),
          line.group(2) == null ? 0 : Integer.parseInt(line.group(2)),
          line.group(3),
          Objects.requireNonNullElse(line.group(4), ""));
    }

    /** The longest of the commands with which it starts. */
    String command(Collection<String> commands) {
      return commands.stream()
          .filter(command -> (words + " ").startsWith(command + " "))
          .max(Comparator.comparingInt(String::length))
          .orElseThrow();
    }
  }

  private final Path folder = TestServices.newFolder();
  private final List<String> faults = new ArrayList<>();
  private final DevMode cluster =
      DevMode.start("-acl", "-nodes=1", "-consul-addr=" + RolesApart.sharedConsul().address());

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void everyCommandWorksOrIsRefusedInASentence() throws IOException {
    List<Line> lines =
        Files.readAllLines(FILES.resolve("commands.txt")).stream()
            .filter(text -> !text.isBlank() && !text.startsWith("#"))
            .map(Line::of)
            .toList();
    List<String> commands = commandsUnder("").toList();
    FileSystemUtils.copyRecursively(FILES, folder);
    String secret = UUID.randomUUID().toString();
    Files.writeString(folder.resolve("secret"), secret);
    cluster.signIn(secret);

    Map<String, String> outcomes = new TreeMap<>();
    for (Line line : lines) {
      String outcome =
          (outcome(line) + " " + (line.kind().equals("tested") ? "" : line.note())).strip();
      if (!line.kind().equals("setup")) {
        outcomes.put(line.command(commands), outcome);
      }
    }

    assertThat(faults).isEmpty();
    assertThat(outcomes.keySet()).containsExactlyInAnyOrderElementsOf(commands);
    if (Boolean.getBoolean("steppe.regenerate")) {
      Files.writeString(PAGE, page(outcomes));
    }
    assertThat(Files.readString(PAGE))
        .as("%s is stale; its first lines say how to rewrite it", PAGE)
        .isEqualToNormalizingNewlines(page(outcomes));
  }

  /** By the binary's own help. A group counts as a command if it has options of its own. */
  private Stream<String> commandsUnder(String command) {
    Program.Result printed = cluster.nomad((command + " -h").strip().split(" "));
    String help = printed.out() + printed.err();
    List<String> below =
        LISTED
            .matcher(help)
            .results()
            .flatMap(list -> list.group(1).lines())
            .map(entry -> (command + " " + entry.strip().split(" ", 2)[0]).strip())
            .toList();
    Stream<String> own =
        below.isEmpty() || help.contains("Specific Options:") ? Stream.of(command) : Stream.empty();
    return Stream.concat(
        own, below.parallelStream().flatMap(this::commandsUnder).toList().stream());
  }

  private String outcome(Line line) {
    return switch (line.kind()) {
      case "works", "setup" -> {
        Program.Result result = run(line);
        check(
            line,
            result,
            result.exitCode() == line.exitCode()
                && (!result.err().contains("response code") || !line.note().isEmpty()));
        yield "Works.";
      }
      case "soon" -> {
        eventually().untilAsserted(() -> run(line).succeeds());
        yield "Works.";
      }
      case "refused" -> {
        Program.Result result = run(line);
        Matcher sentence = SENTENCE.matcher(result.out() + result.err());
        boolean shown = sentence.find();
        check(line, result, shown && result.exitCode() != 0);
        yield shown ? "Refused: " + sentence.group(1).replaceAll("\\s+", " ") : "";
      }
      case "tested" -> {
        assertThat(Path.of("src/test/java/dev/steppe/e2e"))
            .isDirectoryRecursivelyContaining("glob:**/%s.java".formatted(line.note()));
        yield "Works.";
      }
      case "local" -> "Needs no server.";
      case "other" -> "";
      default -> throw new IllegalArgumentException(line.toString());
    };
  }

  private void check(Line line, Program.Result result, boolean expected) {
    if (!expected) {
      faults.add(
          "%s exited with %d: %s%s%n"
              .formatted(line.words(), result.exitCode(), result.out(), result.err()));
    }
  }

  private Program.Result run(Line line) {
    return cluster.nomad(
        Stream.of(line.words().split(" "))
            .map(word ->
                Pattern.compile("\\{(\\w+)}")
                    .matcher(word)
                    .replaceAll(name -> Matcher.quoteReplacement(value(name.group(1)))))
            .toArray(String[]::new));
  }

  private String value(String name) {
    return switch (name) {
      case "dir" -> folder.toString();
      case "consul" -> cluster.consul().toString();
      default -> {
        String[] place = IDS.get(name).split(" ", 2);
        yield cluster.get("/v1/" + place[0]).at(place[1]).asString("");
      }
    };
  }

  /** Commands that fare alike share a row, but those that work only within their group. */
  private static String page(Map<String, String> outcomes) {
    Map<List<String>, List<String>> rows = new LinkedHashMap<>();
    outcomes.forEach((command, outcome) ->
        rows.computeIfAbsent(
                List.of(
                    outcome.equals("Works.") && command.contains(" ")
                        ? command.split(" ", 2)[0]
                        : "",
                    outcome),
                _ -> new ArrayList<>())
            .add("`" + command + "`"));
    var page =
        new StringBuilder(
            """
            <!-- Made by StockCommandsTest from e2e/src/test/resources/e2e/stock/commands.txt. To rewrite it, run that test with -Dsteppe.regenerate=true. -->
            # The stock CLI's commands

            These are all the commands that the help of `nomad` 1.11.3 lists. The tests run each that calls a server, with access control on.
            A refusal is in the server's own words, which the CLI prints. A command that works may still refuse an option:
            see the [differences from Nomad](nomad-differences.md).

            | Commands | Against Steppe |
            |---|---|
            """);
    rows.forEach((row, commands) ->
        page.append("| %s | %s |\n".formatted(String.join(", ", commands), row.getLast())));
    return page.toString();
  }
}
