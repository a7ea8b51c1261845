package dev.steppe.api.acl;

import dev.steppe.api.platform.auth.AccessSettings;
import dev.steppe.api.platform.error.Refusal;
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
    throw Refusal.invalid("ACL support disabled");
  }
}
