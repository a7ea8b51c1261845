package dev.steppe.jobspec.hcl.syntax;

import dev.steppe.jobspec.hcl.syntax.TemplatePiece.Text;
import java.util.ArrayList;
import java.util.List;

/** The indentation that {@code <<-} removes. */
final class Indentation {
  private Indentation() {}

  /**
   * Removes what all lines share. Blank lines neither count nor change, and a tab counts as one.
   */
  static void remove(List<TemplatePiece> pieces) {
    int shared = Integer.MAX_VALUE;
    List<Integer> lineStarts = new ArrayList<>();
    boolean startsLine = true;
    for (int i = 0; i < pieces.size(); i++) {
      String text = pieces.get(i) instanceof Text(String literal) ? literal : "";
      boolean endsLine = text.endsWith("\n");
      if (startsLine && !(endsLine && text.isBlank())) {
        shared = Math.min(shared, text.length() - text.stripLeading().length());
        lineStarts.add(i);
      }
      startsLine = endsLine;
    }
    for (int i : lineStarts) {
      if (pieces.get(i) instanceof Text(String text)) {
        pieces.set(i, new Text(text.substring(shared)));
      }
    }
  }
}
