package dev.steppe.ui.session;

import dev.steppe.api.platform.auth.Callers;
import dev.steppe.api.platform.error.PlainErrors;
import dev.steppe.ui.page.Pages;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.security.web.csrf.CookieCsrfTokenRepository;
import org.springframework.security.web.csrf.CsrfFilter;
import org.springframework.security.web.csrf.XorCsrfTokenRequestAttributeHandler;
import org.springframework.security.web.header.writers.ReferrerPolicyHeaderWriter.ReferrerPolicy;

/**
 * Identifies who asks for each page. What they may see and do is checked where it is shown or done.
 */
@Configuration(proxyBeanMethods = false)
class DashboardSecurity {
  @Bean
  @Order(10)
  SecurityFilterChain dashboard(HttpSecurity http, Callers callers) {
    // In a cookie, so that only signing in costs the server a session.
    var tokens = new CookieCsrfTokenRepository();
    tokens.setCookieName("STEPPE_CSRF");
    tokens.setCookieCustomizer(cookie -> cookie.sameSite("Lax"));
    // Made at once: a long page is already on its way when its first form is reached.
    var eager = new XorCsrfTokenRequestAttributeHandler();
    eager.setCsrfRequestAttributeName(null);
    return http.securityMatcher("/", "/ui", "/ui/**", "/webjars/**")
        .csrf(csrf -> csrf.csrfTokenRepository(tokens).csrfTokenRequestHandler(eager))
        .headers(headers ->
            headers
                .contentSecurityPolicy(policy -> policy.policyDirectives(Pages.CONTENT_POLICY))
                .referrerPolicy(referrer -> referrer.policy(ReferrerPolicy.SAME_ORIGIN)))
        .exceptionHandling(
            failures -> failures.accessDeniedHandler((_, response, _) -> refuseForm(response)))
        .requestCache(AbstractHttpConfigurer::disable)
        .logout(AbstractHttpConfigurer::disable)
        .addFilterBefore(new SessionFilter(callers), CsrfFilter.class)
        .addFilterBefore(new OneTimeLinkFilter(), SessionFilter.class)
        .addFilterAfter(new FormFilter(), SessionFilter.class)
        .addFilterAfter(new BrowserKeyFilter(callers), AnonymousAuthenticationFilter.class)
        .build();
  }

  private static void refuseForm(HttpServletResponse response) throws IOException {
    PlainErrors.send(
        response,
        HttpStatus.FORBIDDEN,
        "Nothing was done. The form was not sent from a current page of this dashboard, or holds more than 8 MB.");
  }
}
