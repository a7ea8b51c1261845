package dev.steppe.api.platform.auth;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.PathIds;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.acl.Privilege;
import dev.steppe.wire.protocol.Protocol;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Holds each route to its {@link Allow}, before the request's body or other parameters are read.
 */
@Component
class RouteGuard implements HandlerInterceptor, WebMvcConfigurer {
  static final String ROUTES = "/v1/**";

  private final AccessSettings settings;
  private final Map<In, JobOwned> owned;
  private final NodeAuthenticator nodes;

  RouteGuard(AccessSettings settings, List<JobOwned> owned, NodeAuthenticator nodes) {
    this.settings = settings;
    this.owned = owned.stream().collect(Collectors.toMap(JobOwned::kind, objects -> objects));
    this.nodes = nodes;
  }

  static Optional<Allow> ruleOf(HandlerMethod route) {
    return Optional.ofNullable(route.getMethodAnnotation(Allow.class))
        .or(() -> Optional.ofNullable(route.getBeanType().getAnnotation(Allow.class)));
  }

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    if (settings.enabled()) {
      registry.addInterceptor(this).addPathPatterns(ROUTES);
    }
  }

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    // What is not a route is the handler of static files, which has none here and answers 404.
    if (handler instanceof HandlerMethod route) {
      Optional<Allow> rule = ruleOf(route);
      if (rule.isPresent() && rule.get().with().length > 0) {
        checkCapability(List.of(rule.get().with()), rule.get().in(), request);
      } else {
        checkCaller(rule.map(Allow::value).orElse(Who.NOBODY), request);
      }
    }
    return true;
  }

  private void checkCaller(Who who, HttpServletRequest request) {
    switch (who) {
      case NOBODY ->
          throw new Refusal(
              Refusal.Kind.FORBIDDEN, "Permission denied: no rule says who may use this route.");
      case ANYONE -> {}
      case KNOWN_CALLERS -> Caller.current().check(Caller.current().isKnown(), "a token");
      case VARIABLE_USERS ->
          Caller.current().check(Caller.current().canUseSomeVariable(), "a rule for variables");
      case NODE_READERS -> Caller.current().require(Privilege.NODE_READ);
      case NODE_WRITERS -> Caller.current().require(Privilege.NODE_WRITE);
      case AGENT_READERS -> Caller.current().require(Privilege.AGENT_READ);
      case MANAGERS -> Caller.current().requireManagement();
      case THE_NODE -> {
        String secret = request.getHeader(Protocol.SECRET_HEADER);
        if (secret == null) {
          throw new Refusal(
              Refusal.Kind.FORBIDDEN,
              "Permission denied: only the node's agent may use this route.");
        }
        nodes.refuseImpostor(PathIds.of(request, "node"), secret);
      }
    }
  }

  private void checkCapability(List<Capability> anyOf, In place, HttpServletRequest request) {
    Caller caller = Caller.current();
    String needed = anyOf.stream().map(Capability::wireName).collect(Collectors.joining(" or "));
    // First, so that whether an ID exists is told only to those who could have used it.
    caller.check(anyOf.stream().anyMatch(caller::canSomewhere), needed);
    namespace(place, request)
        .ifPresent(namespace ->
            caller.check(
                anyOf.stream().anyMatch(capability -> caller.can(capability, namespace)),
                needed
                    + (place == In.QUERY || place == In.LISTED
                        ? " in namespace \"%s\"".formatted(namespace)
                        : " in the job's namespace")));
  }

  private Optional<String> namespace(In place, HttpServletRequest request) {
    NamespaceScope scope =
        NamespaceScope.of(Objects.requireNonNullElse(request.getParameter("namespace"), ""), "");
    return switch (place) {
      case QUERY -> Optional.of(scope.namespace());
      case LISTED -> scope.isEverywhere() ? Optional.empty() : Optional.of(scope.namespace());
      case BODY -> Optional.empty();
      case ALLOCATION, EVALUATION, DEPLOYMENT ->
          Optional.of(
              Objects.requireNonNull(owned.get(place))
                  .jobOf(PathIds.of(request, "id"))
                  .namespace());
    };
  }
}
