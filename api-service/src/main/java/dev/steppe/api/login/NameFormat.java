package dev.steppe.api.login;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.NameRules;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text with variables such as <code>${value.team}</code>. */
record NameFormat(String text) {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{\\s*+([\\w.-]++)\\s*+}");

  List<String> variables() {
    return VARIABLE.matcher(text).results().map(match -> match.group(1)).toList();
  }

  /** Empty if a variable has no value. */
  Optional<String> filled(Map<String, String> values) {
    if (variables().stream().anyMatch(name -> values.getOrDefault(name, "").isEmpty())) {
      return Optional.empty();
    }
    return Optional.of(
        VARIABLE
            .matcher(text)
            .replaceAll(
                match -> Matcher.quoteReplacement(values.getOrDefault(match.group(1), ""))));
  }

  /** Refuses a variable that no sign-in could fill, and returns an example of the result. */
  String check(String field, AuthMethod method) {
    NameRules.checkText(field, text);
    Map<String, String> examples = new TreeMap<>();
    method.mappings().values().values().forEach(name -> examples.put(name, "x"));
    Map<String, String> known = variablesOf(method, examples);
    return filled(known)
        .filter(example -> !example.contains("${"))
        .orElseThrow(() ->
            Refusal.invalid(
                "Invalid %s: its variables can be %s. ClaimMappings adds more."
                    .formatted(field, String.join(", ", known.keySet()))));
  }

  static Map<String, String> variablesOf(AuthMethod method, Map<String, String> claimed) {
    Map<String, String> variables =
        new TreeMap<>(
            Map.of("auth_method_name", method.name(), "auth_method_type", method.type().name()));
    claimed.forEach((name, value) -> variables.put("value." + name, value));
    return variables;
  }
}
