package dev.steppe.api.login;

import dev.steppe.api.platform.web.NameRules;
import dev.steppe.core.filter.FilterException;
import dev.steppe.core.filter.FilterExpression;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Someone whom an auth method's provider has vouched for. */
final class VerifiedAccount {
  private static final int MAX_NAME = 256;
  private static final List<String> NAMING_CLAIMS =
      List.of("email", "preferred_username", "name", "sub");

  private final AuthMethod method;
  private final JsonNode claims;
  private final Map<String, String> variables;
  private final Map<String, Object> selectable;

  VerifiedAccount(AuthMethod method, JsonNode claims) {
    this.method = method;
    this.claims = claims;
    Map<String, String> values = method.mappings().valuesIn(claims);
    variables = NameFormat.variablesOf(method, values);
    selectable = Map.of("value", values, "list", method.mappings().listsIn(claims));
  }

  /** The same at each sign-in, by whichever auth method and under whatever name. */
  String identity() {
    return (claim("iss") + " " + claim("sub")).strip();
  }

  /** Always tells people apart: a format that uses no claim is followed by their name. */
  String tokenName() {
    String person =
        NAMING_CLAIMS.stream()
            .filter(name -> !name.equals("email") || claims.path("email_verified").asBoolean(true))
            .map(this::claim)
            .filter(name -> !name.isBlank())
            .findFirst()
            .orElseThrow();
    var format = new NameFormat(method.tokenNameFormat());
    boolean personal = format.variables().stream().anyMatch(name -> name.startsWith("value."));
    String name =
        format
            .filled(variables)
            .map(text -> personal ? text : text + " " + person)
            .orElse(person)
            .replaceAll("[\\p{Cc}\\p{Cf}]", " ")
            .strip();
    return name.length() <= MAX_NAME
        ? name
        : name.substring(0, name.offsetByCodePoints(0, name.codePointCount(0, MAX_NAME) - 1));
  }

  /** A rule that cannot be tested gives nothing, even if it is a negative one. */
  boolean isSelectedBy(BindingRule rule) {
    try {
      FilterExpression selector = FilterExpression.parse(rule.selector());
      return selector.selectors().stream().allMatch(method.mappings()::offers)
          && selector.holdsFor(selectable);
    } catch (FilterException _) {
      return false;
    }
  }

  /** The role or policy that the rule names for this account. */
  Optional<String> targetOf(BindingRule rule) {
    return new NameFormat(rule.bindName()).filled(variables).filter(NameRules::isName);
  }

  private String claim(String name) {
    return claims.path(name).isString() ? claims.path(name).asString() : "";
  }
}
