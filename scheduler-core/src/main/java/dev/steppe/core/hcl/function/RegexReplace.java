package dev.steppe.core.hcl.function;

import static dev.steppe.core.hcl.function.Definition.define;

import com.google.re2j.PatternSyntaxException;
import dev.steppe.core.hcl.value.TextBuilder;
import dev.steppe.core.hcl.value.Value;
import dev.steppe.core.text.MeteredRegex;
import java.util.List;

/** {@code regex_replace(text, pattern, replacement)}. */
final class RegexReplace {
  private RegexReplace() {}

  static List<Definition> all() {
    return List.of(define("regex_replace", 3, RegexReplace::replace));
  }

  private static Value replace(Arguments in) {
    String text = in.string(0);
    var out = new TextBuilder();
    compile(in).replaceAll(text, in.string(2), out::add);
    return out.toValue();
  }

  private static MeteredRegex compile(Arguments in) {
    try {
      return new MeteredRegex(in.string(1), in.budget()::spend);
    } catch (PatternSyntaxException e) {
      throw new ArgumentException(1, "the regular expression is not usable: " + e.getDescription());
    }
  }
}
