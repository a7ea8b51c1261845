package dev.steppe.core.consul;

import dev.steppe.core.service.CheckInstance;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What we keep in a check's notes. An agent does not show a check's definition, but it does show
 * the notes, and stores them in the same write.
 *
 * @param text the job's own notes
 * @param carried whether the status may be older than the definition, and so proves nothing of it
 */
record CheckNotes(String text, String definitionHash, boolean carried) {
  private static final Pattern MARK = Pattern.compile(" ?\\[steppe:([0-9a-f]+)(:carried)?]\\z");

  static CheckNotes of(CheckInstance check, boolean carried) {
    return new CheckNotes(check.notes(), check.definitionHash(), carried);
  }

  static CheckNotes parse(String notes) {
    Matcher mark = MARK.matcher(notes);
    return mark.find()
        ? new CheckNotes(notes.substring(0, mark.start()), mark.group(1), mark.group(2) != null)
        : new CheckNotes(notes, "", true);
  }

  String render() {
    String mark = "[steppe:" + definitionHash + (carried ? ":carried]" : "]");
    return text.isEmpty() ? mark : text + " " + mark;
  }
}
