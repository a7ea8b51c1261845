package dev.steppe.api.platform.auth;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.platform.web.PathIds;
import dev.steppe.api.platform.web.RequestBodies;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.acl.Privilege;
import dev.steppe.wire.protocol.Protocol;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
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
    registry.addInterceptor(this).addPathPatterns(ROUTES);
  }

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    // What is not a route is the handler of static files, which has none here and answers 404.
    if (handler instanceof HandlerMethod route && (!isGuarded(request) || admit(route, request))) {
      RequestBodies.allowFullSize(request);
    }
    return true;
  }

  private boolean isGuarded(HttpServletRequest request) {
    return settings.enabled() || TokenSecrets.isFromTask(request);
  }

  /** Refuses a request that the rule does not allow, and says whether its sender is known. */
  private boolean admit(HandlerMethod route, HttpServletRequest request) {
    Allow rule =
        ruleOf(route)
            .filter(found -> found.with().length > 0 || found.value() != Who.NOBODY)
            .orElseThrow(() ->
                new Refusal(
                    Refusal.Kind.FORBIDDEN,
                    "Permission denied: no rule says who may use this route."));
    if (TokenSecrets.isFromTask(request)) {
      Caller task = Caller.current();
      task.check(task.hasToken() || task.workload().isPresent(), "an identity or a token");
    }
    if (rule.value() == Who.ANYONE) {
      return false;
    }
    if (rule.value() == Who.THE_NODE) {
      return admitNode(request);
    }
    Caller caller = Caller.current();
    Consumer<Caller> check =
        rule.with().length > 0
            ? capabilityCheck(caller, List.of(rule.with()), rule.in(), request)
            : now -> checkCaller(now, rule.value());
    check.accept(caller);
    ActiveRequest.keepChecking(() -> {
      Caller now = caller.refreshed();
      check.accept(now);
      // The route filters its answer by what the caller could do when it began.
      if (!ActiveRequest.isAnswering() && !now.hasSameRightsAs(caller)) {
        throw new Refusal(
            Refusal.Kind.UNAVAILABLE,
            "The token's policies changed while the request waited. Send it again.");
      }
    });
    return true;
  }

  private boolean admitNode(HttpServletRequest request) {
    String secret = request.getHeader(Protocol.SECRET_HEADER);
    if (secret == null) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN, "Permission denied: only the node's agent may use this route.");
    }
    return nodes.refuseImpostor(PathIds.of(request, "node"), secret);
  }

  private static void checkCaller(Caller caller, Who who) {
    switch (who) {
      case KNOWN_CALLERS -> caller.check(caller.isKnown(), "a token");
      case VARIABLE_USERS -> caller.check(caller.canUseSomeVariable(), "a rule for variables");
      case NODE_READERS -> caller.require(Privilege.NODE_READ);
      case NODE_WRITERS -> caller.require(Privilege.NODE_WRITE);
      case AGENT_READERS -> caller.require(Privilege.AGENT_READ);
      case PLUGIN_LISTERS -> caller.require(Privilege.PLUGIN_LIST);
      case OPERATOR_READERS -> caller.require(Privilege.OPERATOR_READ);
      case OPERATOR_WRITERS -> caller.require(Privilege.OPERATOR_WRITE);
      case MANAGERS -> caller.requireManagement();
      case NOBODY, ANYONE, THE_NODE ->
          throw new IllegalArgumentException(who + " is not about a token");
    }
  }

  private Consumer<Caller> capabilityCheck(
      Caller first, List<Capability> anyOf, In place, HttpServletRequest request) {
    String needed = anyOf.stream().map(Capability::wireName).collect(Collectors.joining(" or "));
    Consumer<Caller> somewhere =
        caller -> caller.check(anyOf.stream().anyMatch(caller::canSomewhere), needed);
    // First, so that whether an ID exists is told only to those who could have used it.
    somewhere.accept(first);
    String namespace = namespace(place, request).orElse(null);
    if (namespace == null) {
      return somewhere;
    }
    String where =
        place == In.QUERY || place == In.LISTED
            ? " in namespace \"%s\"".formatted(namespace)
            : " in the job's namespace";
    return caller ->
        caller.check(
            anyOf.stream().anyMatch(capability -> caller.can(capability, namespace)),
            needed + where);
  }

  private Optional<String> namespace(In place, HttpServletRequest request) {
    NamespaceScope scope =
        NamespaceScope.of(Objects.requireNonNullElse(request.getParameter("namespace"), ""), "");
    return switch (place) {
      case QUERY -> Optional.of(scope.namespace());
      case LISTED -> scope.isEverywhere() ? Optional.empty() : Optional.of(scope.namespace());
      case BODY -> Optional.empty();
      case ALLOCATION, EVALUATION, DEPLOYMENT, SCALING_POLICY, PROPOSAL ->
          Optional.of(
              Objects.requireNonNull(owned.get(place))
                  .jobOf(PathIds.of(request, "id"))
                  .namespace());
    };
  }
}
