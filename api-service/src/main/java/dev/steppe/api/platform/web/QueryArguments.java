package dev.steppe.api.platform.web;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Lets controller methods declare a {@link NamespaceScope}, {@link ReadQuery} or {@link ListQuery}.
 */
@Component
class QueryArguments implements HandlerMethodArgumentResolver, WebMvcConfigurer {
  private static final Map<Class<?>, Function<Parameters, Object>> READERS =
      Map.of(
          NamespaceScope.class,
          NamespaceScope::from,
          ReadQuery.class,
          ReadQuery::from,
          ListQuery.class,
          ListQuery::from);

  @Override
  public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
    resolvers.add(this);
  }

  @Override
  public boolean supportsParameter(MethodParameter parameter) {
    return READERS.containsKey(parameter.getParameterType());
  }

  @Override
  public Object resolveArgument(
      MethodParameter parameter,
      @Nullable ModelAndViewContainer container,
      NativeWebRequest request,
      @Nullable WebDataBinderFactory binders) {
    return Objects.requireNonNull(READERS.get(parameter.getParameterType()))
        .apply(new Parameters(request::getParameter));
  }
}
