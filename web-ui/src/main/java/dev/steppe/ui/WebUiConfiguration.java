package dev.steppe.ui;

import java.util.List;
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
    // The last two are addresses that the stock CLI prints, of things that have no page here.
    for (String path : List.of("/", "/ui/servers", "/ui/evaluations")) {
      registry.addRedirectViewController(path, "/ui");
    }
  }
}
