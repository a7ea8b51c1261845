package dev.steppe.api.login;

import static dev.steppe.api.platform.web.RequestFields.text;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.jobspec.text.Durations;
import dev.steppe.wire.acl.AuthMethodConfig;
import dev.steppe.wire.acl.AuthMethodRequest;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a request into an auth method, or refuses it. */
final class AuthMethodReader {
  private static final Duration LONGEST_LIFE = Duration.ofDays(30);
  private static final Duration LONGEST_LEEWAY = Duration.ofDays(1);

  private AuthMethodReader() {}

  /** A request with no config keeps the secret, as one with the placeholder does. */
  static String secretIn(AuthMethodRequest request) {
    return request.config() == null
        ? AuthMethodConfig.REDACTED
        : text(request.config().clientSecret());
  }

  /** What the request leaves out is taken from {@code before}. */
  static AuthMethod read(String name, AuthMethodRequest request, @Nullable AuthMethod before) {
    Optional<AuthMethod> old = Optional.ofNullable(before);
    AuthMethodConfig config = given(request.config(), old.map(AuthMethodViews::config), "Config");
    String locality =
        given(request.tokenLocality(), old.map(AuthMethodViews::locality), "TokenLocality");
    require(
        List.of("local", "global").contains(locality), "TokenLocality must be local or global.");
    String type =
        given(request.type(), old.map(method -> method.type().name()), "Type")
            .toUpperCase(Locale.ROOT);
    require(List.of("OIDC", "JWT").contains(type), "An auth method's Type must be OIDC or JWT.");
    Duration life =
        duration(
            given(
                request.maxTokenTtl(),
                old.map(method -> Durations.format(method.tokenLife())),
                "MaxTokenTTL"),
            "MaxTokenTTL",
            LONGEST_LIFE);
    require(life.isPositive(), "MaxTokenTTL must be positive, such as 8h.");
    var method =
        new AuthMethod(
            name,
            AuthMethod.Type.valueOf(type),
            locality.equals("global"),
            Objects.requireNonNullElse(
                request.tokenNameFormat(), old.map(AuthMethod::tokenNameFormat).orElse("")),
            life,
            Objects.requireNonNullElse(request.preferred(), before != null && before.preferred()),
            provider(config),
            new ClaimMappings(
                mappings(config.claimMappings(), "ClaimMappings"),
                mappings(config.listClaimMappings(), "ListClaimMappings")),
            !text(config.clientSecret()).isEmpty(),
            old.map(AuthMethod::seed).orElseGet(() -> UUID.randomUUID().toString()));
    // Otherwise whoever may change the method could have the secret sent to themselves.
    require(
        !text(config.clientSecret()).equals(AuthMethodConfig.REDACTED)
            || (before != null
                && before.hasSecret()
                && before.provider().discoveryUrl().equals(method.provider().discoveryUrl())),
        "Give the OIDCClientSecret itself: none is stored for this OIDCDiscoveryURL.");
    checkType(method);
    String _ = new NameFormat(method.tokenNameFormat()).check("TokenNameFormat", method);
    return method;
  }

  private static ProviderSettings provider(AuthMethodConfig config) {
    require(
        config.clientAssertion() == null,
        "OIDCClientAssertion is not supported. Give an OIDCClientSecret, or make the client a public one.");
    require(!config.verboseLogging(), "VerboseLogging is not supported: claims are never logged.");
    var settings =
        new ProviderSettings(
            url(config.discoveryUrl(), "OIDCDiscoveryURL"),
            text(config.clientId()),
            config.enablePkce(),
            config.disableUserInfo(),
            items(config.scopes()),
            items(config.allowedRedirectUris()),
            items(config.discoveryCaPem()),
            url(config.jwksUrl(), "JWKSURL"),
            text(config.jwksCaCert()),
            items(config.publicKeys()),
            items(config.signingAlgs()),
            items(config.boundAudiences()),
            items(config.boundIssuer()),
            new ProviderSettings.Leeway(
                duration(text(config.expirationLeeway()), "ExpirationLeeway", LONGEST_LEEWAY),
                duration(text(config.notBeforeLeeway()), "NotBeforeLeeway", LONGEST_LEEWAY),
                duration(text(config.clockSkewLeeway()), "ClockSkewLeeway", LONGEST_LEEWAY)));
    var _ = ProviderKeys.algorithms(settings);
    var _ = ProviderKeys.fixed(settings);
    var _ = ProviderHttp.trusting(settings.authorities());
    return settings;
  }

  private static void checkType(AuthMethod method) {
    ProviderSettings provider = method.provider();
    if (method.type() == AuthMethod.Type.OIDC) {
      require(
          !provider.discoveryUrl().isEmpty()
              && !provider.clientId().isEmpty()
              && !provider.redirectUris().isEmpty(),
          "An OIDC auth method needs OIDCDiscoveryURL, OIDCClientID and AllowedRedirectURIs.");
    } else {
      require(
          provider.clientId().isEmpty()
              && !method.hasSecret()
              && provider.scopes().isEmpty()
              && provider.redirectUris().isEmpty(),
          "A JWT auth method takes no OIDCClientID, OIDCClientSecret, OIDCScopes or AllowedRedirectURIs.");
    }
    require(
        Stream.of(
                    provider.discoveryUrl().isEmpty(),
                    provider.jwksUrl().isEmpty(),
                    provider.publicKeys().isEmpty())
                .filter(absent -> !absent)
                .count()
            == 1,
        "Give exactly one of OIDCDiscoveryURL, JWKSURL and JWTValidationPubKeys.");
  }

  private static Map<String, String> mappings(@Nullable Map<String, String> given, String field) {
    Map<String, String> mappings = RequestFields.map(given);
    require(
        Set.copyOf(mappings.values()).size() == mappings.size(),
        "In %s, two claims have the same name.".formatted(field));
    return mappings;
  }

  private static String url(@Nullable String given, String field) {
    String url = text(given);
    require(
        url.isEmpty() || ProviderHttp.isSafe(url),
        "%s must be an https URL with no password in it. Plain http is only for a loopback address."
            .formatted(field));
    return url;
  }

  private static Duration duration(String text, String field, Duration longest) {
    return Durations.parse(text.matches("\\d*") ? "0" + text + "ns" : text)
        .filter(duration -> duration.compareTo(longest) <= 0)
        .orElseThrow(() ->
            Refusal.invalid(
                "Invalid %s: expected a duration such as 30m, of at most %dh."
                    .formatted(field, longest.toHours())));
  }

  private static List<String> items(@Nullable List<String> given) {
    return given == null
        ? List.of()
        : given.stream().filter(item -> !text(item).isEmpty()).toList();
  }

  private static <T> T given(@Nullable T value, Optional<T> before, String field) {
    return value == null || value.equals("")
        ? RequestFields.required(before.orElse(null), field)
        : value;
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw Refusal.invalid(otherwise);
    }
  }
}
