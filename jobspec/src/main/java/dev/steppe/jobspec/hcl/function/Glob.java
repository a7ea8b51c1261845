package dev.steppe.jobspec.hcl.function;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.steppe.jobspec.hcl.value.ValueException;
import dev.steppe.jobspec.text.Regexes;

/**
 * A pattern for {@code fileset}.
 *
 * @param folder its leading folders that have no wildcard, ending in a slash unless there are none
 * @param depth how far below that folder a match can lie
 * @param rest matches a path relative to that folder
 */
record Glob(String folder, int depth, Pattern rest) {
  static Glob parse(String pattern) {
    int firstWildcard = 0;
    while (firstWildcard < pattern.length()
        && "*?[{\\".indexOf(pattern.charAt(firstWildcard)) < 0) {
      firstWildcard++;
    }
    int split = pattern.lastIndexOf('/', firstWildcard) + 1;
    String rest = pattern.substring(split);
    int depth =
        rest.contains("**")
            ? Integer.MAX_VALUE
            : (int) rest.chars().filter(c -> c == '/').count() + 1;
    try {
      return new Glob(pattern.substring(0, split), depth, Regexes.compile(toRegex(rest)));
    } catch (PatternSyntaxException _) {
      throw new ValueException(
          "the pattern is too long, or has a bracket or a brace that is not closed");
    }
  }

  private static String toRegex(String glob) {
    var regex = new StringBuilder("(?s)");
    int braces = 0;
    for (int at = 0; at < glob.length(); at++) {
      char c = glob.charAt(at);
      boolean startsName = at == 0 || glob.charAt(at - 1) == '/';
      if (startsName
          && (glob.startsWith("**/", at)
              || (glob.startsWith("**", at) && at + 2 == glob.length()))) {
        regex.append(at + 2 == glob.length() ? ".*" : "(?:.*/)?");
        at += 2;
      } else if (c == '[') {
        int end = glob.indexOf(']', at) < 0 ? glob.length() - 1 : glob.indexOf(']', at);
        regex.append(glob, at, end + 1);
        at = end;
      } else if (c == '\\' && at + 1 < glob.length()) {
        regex.append(Pattern.quote(String.valueOf(glob.charAt(++at))));
      } else {
        braces += c == '{' ? 1 : c == '}' ? -1 : 0;
        regex.append(
            switch (c) {
              case '*' -> "[^/]*";
              case '?' -> "[^/]";
              case '{' -> "(?:";
              case '}' -> ")";
              case ',' -> braces > 0 ? "|" : ",";
              default -> Pattern.quote(String.valueOf(c));
            });
      }
    }
    return regex.toString();
  }
}
