package dev.steppe.ui;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.servlet.config.annotation.ViewControllerRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Adds the dashboard to a server. */
@Configuration(proxyBeanMethods = false)
@ComponentScan
public class WebUiConfiguration implements WebMvcConfigurer {
  @Override
  public void addViewControllers(ViewControllerRegistry registry) {
    registry.addRedirectViewController("/", "/ui");
  }

  /** Pages show text that users wrote, so the browser may run only our own files. */
  @Bean
  FilterRegistrationBean<Filter> contentSecurityPolicy() {
    var registration =
        new FilterRegistrationBean<Filter>((request, response, chain) -> {
          ((HttpServletResponse) response)
              .setHeader("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'");
          chain.doFilter(request, response);
        });
    registration.addUrlPatterns("/ui/*");
    return registration;
  }
}
