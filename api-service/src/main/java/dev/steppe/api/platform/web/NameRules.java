package dev.steppe.api.platform.web;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.jobspec.text.Names;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Checks the names and descriptions that operators give to namespaces, policies, tokens and pools.
 */
public final class NameRules {
  private static final Pattern NAME = Pattern.compile("[a-zA-Z0-9-]{1,128}");
  private static final int MAX_TEXT = 256;

  private NameRules() {}

  public static boolean isName(String text) {
    return NAME.matcher(text).matches();
  }

  public static void checkName(String kind, String name) {
    if (!isName(name)) {
      throw Refusal.invalid(
          "Invalid %s name %s: use 1 to 128 letters, digits and dashes."
              .formatted(kind, Names.quoted(name)));
    }
  }

  /** For a name that may be almost any text, but is read back through a URL's path. */
  public static void checkSegment(String kind, String name) {
    checkText(kind + " name", name);
    if (Set.of("", ".", "..").contains(name) || name.contains("/") || name.contains("\\")) {
      throw Refusal.invalid(
          "Invalid %s name %s: it is part of a URL, so it cannot be empty, \".\" or \"..\", or contain a slash or a backslash."
              .formatted(kind, Names.quoted(name)));
    }
  }

  public static void checkText(String field, String text) {
    if (text.length() > MAX_TEXT || text.chars().anyMatch(Character::isISOControl)) {
      throw Refusal.invalid(
          "Invalid %s: write one line of at most %d characters.".formatted(field, MAX_TEXT));
    }
  }
}
