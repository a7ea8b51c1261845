package dev.steppe.api.platform.web;

import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.Ordered;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.Order;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.server.ServerHttpRequest;
import org.springframework.http.server.ServerHttpResponse;
import org.springframework.http.server.ServletServerHttpRequest;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyAdvice;

/** Applies {@code filter} to the lists whose routes take no {@link ListQuery}. */
@RestControllerAdvice
@Order(Ordered.HIGHEST_PRECEDENCE)
public class UnpagedLists implements ResponseBodyAdvice<Iterable<?>> {
  public static boolean includes(Method route) {
    ResolvableType answer = ResolvableType.forMethodReturnType(route);
    ResolvableType body = answer.toClass() == ResponseEntity.class ? answer.getGeneric() : answer;
    return route.isAnnotationPresent(GetMapping.class)
        && body.as(Iterable.class).getGeneric().toClass().isRecord()
        && !List.of(route.getParameterTypes()).contains(ListQuery.class);
  }

  @Override
  public boolean supports(
      MethodParameter result, Class<? extends HttpMessageConverter<?>> converter) {
    return result.getExecutable() instanceof Method route && includes(route);
  }

  @Override
  public @Nullable Iterable<?> beforeBodyWrite(
      @Nullable Iterable<?> items,
      MethodParameter result,
      MediaType type,
      Class<? extends HttpMessageConverter<?>> converter,
      ServerHttpRequest request,
      ServerHttpResponse response) {
    String text = ((ServletServerHttpRequest) request).getServletRequest().getParameter("filter");
    return items == null || text == null
        ? items
        : StreamSupport.stream(items.spliterator(), false)
            .filter(new ListFilter(text)::matches)
            .toList();
  }
}
