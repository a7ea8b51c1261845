package dev.steppe.jobspec.hcl.function;

import dev.steppe.jobspec.hcl.value.EvaluationBudget;
import dev.steppe.jobspec.hcl.value.Numbers;
import dev.steppe.jobspec.hcl.value.Strings;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.hcl.value.ValueException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.events.ScalarEvent;

/** What an unquoted word in YAML means to Nomad. */
final class YamlScalars {
  private static final String TAG_PREFIX = "tag:yaml.org,2002:";
  private static final Set<String> TEXT_TAGS =
      Set.of("!", TAG_PREFIX + "str", TAG_PREFIX + "binary");
  private static final Pattern OTHER_TAGS =
      Pattern.compile(Pattern.quote(TAG_PREFIX) + "(bool|int|float|null|timestamp)");
  private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
  private static final Set<String> TRUTHS =
      Set.of("y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE");
  private static final Set<String> FALSEHOODS =
      Set.of("n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE");
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\.\\d++|\\d++(\\.\\d*+)?)([eE][-+]?\\d++)?");
  private static final Pattern OTHER_BASE = Pattern.compile("0o[0-7]{1,200}|0x\\p{XDigit}{1,200}");
  private static final Pattern NOT_FINITE =
      Pattern.compile("[-+]?\\.(inf|Inf|INF)|\\.(nan|NaN|NAN)");
  private static final Pattern TIME =
      Pattern.compile(
          "(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:([Tt ])(\\d\\d?):(\\d\\d?):(\\d\\d?)(?:\\.\\d++)?(Z|[-+]\\d\\d:\\d\\d)?)?");

  private YamlScalars() {}

  static Value read(ScalarEvent scalar, EvaluationBudget budget) {
    String text = Strings.normalize(scalar.getValue());
    String tag = scalar.getTag();
    if (tag != null && !TEXT_TAGS.contains(tag) && !OTHER_TAGS.matcher(tag).matches()) {
      throw new ValueException(
          "the tag on line " + (scalar.getStartMark().getLine() + 1) + " is not one of YAML's own");
    }
    if (!scalar.isPlain() || (tag != null && TEXT_TAGS.contains(tag))) {
      return Value.of(text);
    } else if (NULLS.contains(text)) {
      return Value.nothing();
    } else if (TRUTHS.contains(text) || FALSEHOODS.contains(text)) {
      return Value.of(TRUTHS.contains(text));
    } else if (DECIMAL.matcher(text).matches()) {
      return new Numbers(budget).parse(text);
    } else if (OTHER_BASE.matcher(text).matches()) {
      return new Numbers(budget)
          .of(new BigDecimal(new BigInteger(text.substring(2), text.charAt(1) == 'x' ? 16 : 8)));
    } else if (NOT_FINITE.matcher(text).matches()) {
      throw new ValueException(
          "the number on line " + (scalar.getStartMark().getLine() + 1) + " is not finite");
    }
    return Value.of(timeOrText(text));
  }

  private static String timeOrText(String text) {
    Matcher time = TIME.matcher(text);
    // A time after T must have a zone, and one after a space must not.
    if (!time.matches()
        || (time.group(4) != null && time.group(4).equals(" ") == (time.group(8) != null))) {
      return text;
    }
    try {
      ZoneOffset zone = time.group(8) == null ? ZoneOffset.UTC : ZoneOffset.of(time.group(8));
      return DateFunctions.write(
          OffsetDateTime.of(
              part(time, 1),
              part(time, 2),
              part(time, 3),
              part(time, 5),
              part(time, 6),
              part(time, 7),
              0,
              zone));
    } catch (DateTimeException _) {
      return text;
    }
  }

  private static int part(Matcher time, int group) {
    return time.group(group) == null ? 0 : Integer.parseInt(time.group(group));
  }
}
