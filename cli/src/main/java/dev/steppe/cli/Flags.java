package dev.steppe.cli;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Commands declare their flags with one dash, as Nomad's are written; users may type two. */
final class Flags {
  private Flags() {}

  /** Rewrites known flags, and leaves alone their values and whatever follows {@code --}. */
  static String[] withOneDash(CommandSpec root, List<String> arguments) {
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
      }
    }
    return result;
  }
}
