package dev.steppe.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Commands declare their flags with one dash, as Nomad's are written; users may type two. */
public final class Flags {
  private Flags() {}

  /** Rewrites known flags, and leaves alone their values and whatever follows {@code --}. */
  public static String[] withOneDash(CommandSpec root, List<String> arguments) {
    String[] result = arguments.toArray(String[]::new);
    CommandSpec command = root;
    for (int i = 0; i < result.length && !result[i].equals("--"); i++) {
      CommandLine subcommand = command.subcommands().get(result[i]);
      if (subcommand != null) {
        command = subcommand.getCommandSpec();
        continue;
      }
      String flag = result[i].startsWith("--") ? result[i].substring(1) : result[i];
      OptionSpec option = command.optionsMap().get(flag.split("=", 2)[0]);
      if (option != null) {
        result[i] = flag;
        if (option.arity().min() > 0 && !flag.contains("=")) {
          i++;
        }
      } else if (!flag.startsWith("-") && takesCommand(command)) {
        return endingFlagsAt(i, result);
      }
    }
    return result;
  }

  /** Whether its arguments end with another program's, whose flags are none of its business. */
  private static boolean takesCommand(CommandSpec command) {
    return command.positionalParameters().stream()
        .anyMatch(one -> one.paramLabel().equals("COMMAND"));
  }

  private static String[] endingFlagsAt(int index, String[] arguments) {
    List<String> words = new ArrayList<>(List.of(arguments));
    if (index + 1 < words.size() && words.get(index + 1).equals("--")) {
      words.remove(index + 1);
    }
    words.add(index, "--");
    return words.toArray(String[]::new);
  }
}
