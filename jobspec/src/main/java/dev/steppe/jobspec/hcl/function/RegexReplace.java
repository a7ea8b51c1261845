package dev.steppe.jobspec.hcl.function;

import static dev.steppe.jobspec.hcl.function.FunctionDefinition.define;

import com.google.re2j.PatternSyntaxException;
import dev.steppe.jobspec.hcl.value.TextBuilder;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.text.MeteredRegex;
import java.util.List;

/** {@code regex_replace(text, pattern, replacement)}. */
final class RegexReplace {
  private RegexReplace() {}

  static List<FunctionDefinition> all() {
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
