package dev.steppe.api.webhook;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Under {@code steppe.webhooks}.
 *
 * @param allowedHosts each a host that speaks HTTPS, or an origin such as {@code http://relay:8080}
 * @param dashboardUrl what links begin with
 */
@ConfigurationProperties("steppe.webhooks")
record WebhookSettings(
    @DefaultValue List<String> allowedHosts, @DefaultValue("") String dashboardUrl) {
  WebhookSettings {
    allowedHosts =
        allowedHosts.stream()
            .map(host ->
                originOf(host.contains("://") ? host : "https://" + host)
                    .filter(_ -> host.matches("(https?://)?[^/?#]+/?"))
                    .orElseThrow(() ->
                        new IllegalArgumentException(
                            "steppe.webhooks.allowed-hosts takes hosts such as hooks.example.com, or http://relay:8080, with no path")))
            .toList();
    if (!dashboardUrl.isEmpty() && originOf(dashboardUrl).isEmpty()) {
      throw new IllegalArgumentException(
          "steppe.webhooks.dashboard-url must be like https://steppe.example.com");
    }
    dashboardUrl = dashboardUrl.replaceFirst("/$", "");
  }

  /** The scheme, host and port, unless the text is no plain HTTP address. */
  static Optional<String> originOf(String url) {
    try {
      URI parsed = new URI(url);
      String scheme = String.valueOf(parsed.getScheme()).toLowerCase(Locale.ROOT);
      Integer usualPort = Map.of("http", 80, "https", 443).get(scheme);
      if (usualPort == null
          || parsed.getHost() == null
          || parsed.getRawUserInfo() != null
          || parsed.getPort() > 0xffff) {
        return Optional.empty();
      }
      boolean usual = parsed.getPort() < 0 || parsed.getPort() == usualPort;
      return Optional.of(
          scheme
              + "://"
              + parsed.getHost().toLowerCase(Locale.ROOT)
              + (usual ? "" : ":" + parsed.getPort()));
    } catch (URISyntaxException _) {
      return Optional.empty();
    }
  }

  /** Why nothing may be sent there. */
  Optional<String> objectionTo(String origin) {
    return allowedHosts.contains(origin)
        ? Optional.empty()
        : Optional.of(
            "%s is not among the servers' steppe.webhooks.allowed-hosts".formatted(origin));
  }
}
