package dev.steppe.api.platform.auth;

import dev.steppe.api.platform.error.PlainErrors;
import dev.steppe.core.acl.Privilege;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import java.net.InetAddress;
import java.util.function.Predicate;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.authorization.AuthorizationManager;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.observation.SecurityObservationSettings;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.access.intercept.AuthorizationFilter;
import org.springframework.security.web.access.intercept.RequestAuthorizationContext;
import org.springframework.security.web.firewall.HttpFirewall;
import org.springframework.security.web.firewall.RequestRejectedHandler;
import org.springframework.security.web.firewall.StrictHttpFirewall;
import org.springframework.util.function.SingletonSupplier;

/** Identifies callers by their tokens, and closes every path that no other rule is about. */
@Configuration(proxyBeanMethods = false)
class SecurityConfiguration {
  /** The dashboard's chain comes earlier. */
  private static final int LAST_CHAIN = 100;

  /** These tell nothing about the cluster. */
  private static final String[] PUBLIC = {
    "/actuator/health/**",
    "/.well-known/*",
    "/v3/api-docs/**",
    "/v3/api-docs.yaml",
    "/swagger-ui/**",
    "/swagger-ui.html"
  };

  SecurityConfiguration(AccessSettings settings, @Value("${server.address}") InetAddress address) {
    if (!settings.enabled() && !address.isLoopbackAddress()) {
      throw new IllegalStateException(
          "Access control is off, so anyone who reaches %s could run programs. Switch it on, or listen on 127.0.0.1."
              .formatted(address.getHostAddress()));
    }
  }

  @Bean
  @Order(LAST_CHAIN)
  SecurityFilterChain tokenChain(HttpSecurity http, Callers callers) {
    // A browser never adds a token by itself, so there is no session to keep and none to forge.
    return http.csrf(AbstractHttpConfigurer::disable)
        .sessionManagement(AbstractHttpConfigurer::disable)
        .requestCache(AbstractHttpConfigurer::disable)
        .logout(AbstractHttpConfigurer::disable)
        .anonymous(AbstractHttpConfigurer::disable)
        .servletApi(AbstractHttpConfigurer::disable)
        .headers(AbstractHttpConfigurer::disable)
        .addFilterBefore(identifying(callers), AuthorizationFilter.class)
        .authorizeHttpRequests(paths ->
            paths
                .dispatcherTypeMatchers(DispatcherType.ERROR)
                .permitAll()
                .requestMatchers(PUBLIC)
                .permitAll()
                // RouteGuard decides, once the route and so its rule are known.
                .requestMatchers(RouteGuard.ROUTES)
                .permitAll()
                .requestMatchers("/actuator/**")
                .access(callersWho(caller -> caller.can(Privilege.AGENT_READ)))
                .anyRequest()
                .access(callersWho(Caller::isManagement)))
        .exceptionHandling(failures ->
            failures.accessDeniedHandler((request, response, _) -> {
              boolean metrics = request.getRequestURI().startsWith("/actuator");
              PlainErrors.send(
                  response,
                  HttpStatus.FORBIDDEN,
                  Caller.current()
                      .denial(metrics ? Privilege.AGENT_READ.wireName() : "a management token"));
            }))
        .build();
  }

  /** Timing each filter would cost more than the filters do. Requests are timed as a whole. */
  @Bean
  SecurityObservationSettings securityObservations() {
    return SecurityObservationSettings.noObservations();
  }

  /** A job's ID may hold any of these, and is one segment of the path all the same. */
  @Bean
  HttpFirewall firewall() {
    var firewall = new StrictHttpFirewall();
    firewall.setAllowUrlEncodedSlash(true);
    firewall.setAllowUrlEncodedDoubleSlash(true);
    firewall.setAllowUrlEncodedPercent(true);
    firewall.setAllowUrlEncodedPeriod(true);
    firewall.setAllowSemicolon(true);
    firewall.setAllowBackSlash(true);
    firewall.setAllowUrlEncodedLineSeparator(true);
    firewall.setAllowUrlEncodedParagraphSeparator(true);
    return firewall;
  }

  @Bean
  RequestRejectedHandler plainRejections() {
    return (_, response, _) ->
        PlainErrors.send(
            response,
            HttpStatus.BAD_REQUEST,
            "The request has an unknown method, a control character, or \".\" or \"..\" in its path.");
  }

  /** Looks a token up only when asked, so that heartbeats and health checks cost no query. */
  private static Filter identifying(Callers callers) {
    return (request, response, chain) -> {
      String secret = TokenSecrets.presentedBy((HttpServletRequest) request);
      boolean fromTask = TokenSecrets.isFromTask((HttpServletRequest) request);
      SecurityContextHolder.setDeferredContext(
          SingletonSupplier.of(() ->
              new SecurityContextImpl(
                  (fromTask ? callers.strictly(secret) : callers.of(secret)).authentication())));
      chain.doFilter(request, response);
    };
  }

  private static AuthorizationManager<RequestAuthorizationContext> callersWho(
      Predicate<Caller> allowed) {
    return (_, _) -> new AuthorizationDecision(allowed.test(Caller.current()));
  }
}
