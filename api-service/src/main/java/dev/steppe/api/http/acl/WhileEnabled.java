package dev.steppe.api.http.acl;

import dev.steppe.api.http.query.Bodies;
import dev.steppe.api.security.AccessSettings;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Refuses these routes in Nomad's words while access control is off. */
@Component
class WhileEnabled implements HandlerInterceptor, WebMvcConfigurer {
  private final AccessSettings settings;

  WhileEnabled(AccessSettings settings) {
    this.settings = settings;
  }

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    if (!settings.enabled()) {
      registry.addInterceptor(this).addPathPatterns("/v1/acl/**");
    }
  }

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    throw Bodies.invalid("ACL support disabled");
  }
}
