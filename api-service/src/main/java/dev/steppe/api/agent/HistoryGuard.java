package dev.steppe.api.agent;

import dev.steppe.api.platform.auth.NodeAuthenticator;
import dev.steppe.api.platform.db.Standing;
import dev.steppe.api.platform.error.OnHoldException;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.api.platform.web.PathIds;
import dev.steppe.api.recovery.RollCall;
import dev.steppe.wire.protocol.HistoryMark;
import dev.steppe.wire.protocol.Protocol;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.Ordered;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.server.ServerHttpRequest;
import org.springframework.http.server.ServerHttpResponse;
import org.springframework.http.server.ServletServerHttpRequest;
import org.springframework.http.server.ServletServerHttpResponse;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyAdvice;

/**
 * Gives a node orders only from a database that has all that the node has seen, and tells it where
 * that database stands. It looks again after a route has read its answer, which may be a minute on.
 */
@ControllerAdvice(basePackageClasses = HistoryGuard.class)
class HistoryGuard implements HandlerInterceptor, WebMvcConfigurer, ResponseBodyAdvice<Object> {
  private static final String TIMELINE = HistoryGuard.class.getName();

  /** A node stays alive during a hold, and says what it holds. */
  private static final List<String> WITHOUT_ORDERS =
      List.of(Protocol.REGISTER, Protocol.HEARTBEAT, Protocol.INVENTORY, Protocol.INVENTORY_JOB);

  private final RollCall rollCall;
  private final NodeAuthenticator nodes;

  HistoryGuard(RollCall rollCall, NodeAuthenticator nodes) {
    this.rollCall = rollCall;
    this.nodes = nodes;
  }

  static @Nullable HistoryMark seenBy(HttpServletRequest request) {
    String text = request.getHeader(HistoryMark.HEADER);
    return text == null
        ? null
        : HistoryMark.parse(text)
            .orElseThrow(() ->
                Refusal.invalid(
                    "Invalid %s: expected CLUSTER/TIMELINE/INDEX.".formatted(HistoryMark.HEADER)));
  }

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry
        .addInterceptor(this)
        .addPathPatterns(Protocol.BASE + "/*")
        .order(Ordered.LOWEST_PRECEDENCE);
  }

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    if (handler instanceof HandlerMethod && !request.getRequestURI().endsWith(Protocol.REGISTER)) {
      check(request, response);
    }
    return true;
  }

  @Override
  public boolean supports(
      MethodParameter returnType, Class<? extends HttpMessageConverter<?>> converter) {
    return returnType.getParameterType() == byte[].class;
  }

  @Override
  public @Nullable Object beforeBodyWrite(
      @Nullable Object body,
      MethodParameter returnType,
      MediaType contentType,
      Class<? extends HttpMessageConverter<?>> converter,
      ServerHttpRequest request,
      ServerHttpResponse response) {
    check(
        ((ServletServerHttpRequest) request).getServletRequest(),
        ((ServletServerHttpResponse) response).getServletResponse());
    return body;
  }

  private void check(HttpServletRequest request, HttpServletResponse response) {
    UUID node = PathIds.of(request, "node");
    String secret = Objects.requireNonNullElse(request.getHeader(Protocol.SECRET_HEADER), "");
    RollCall.Answer answer =
        rollCall.hear(node, seenBy(request), () -> nodes.refuseImpostor(node, secret));
    HistoryMark now = answer.position().mark();
    Object began = ActiveRequest.first(TIMELINE, now.timeline());
    if (answer.mayHaveOrders() && began.equals(now.timeline())) {
      response.setHeader(HistoryMark.HEADER, now.text());
    } else if (WITHOUT_ORDERS.stream().noneMatch(request.getRequestURI()::endsWith)) {
      if (!nodes.refuseImpostor(node, secret)) {
        throw Refusal.notFound("node");
      }
      if (answer.owesInventory()) {
        response.setHeader(Protocol.HOLD_HEADER, "true");
      }
      Standing standing = answer.position().standing();
      throw new OnHoldException(
          standing == Standing.SETTLED
              ? "The database has changed since this node was last answered"
              : standing.describe());
    }
  }
}
