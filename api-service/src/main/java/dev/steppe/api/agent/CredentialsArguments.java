package dev.steppe.api.agent;

import dev.steppe.api.http.query.Bodies;
import dev.steppe.api.membership.NodeSessions;
import dev.steppe.core.protocol.Protocol;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Lets a route declare the {@link NodeSessions.Credentials} that an agent presents. */
@Component
class CredentialsArguments implements HandlerMethodArgumentResolver, WebMvcConfigurer {

  @Override
  public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
    resolvers.add(this);
  }

  @Override
  public boolean supportsParameter(MethodParameter parameter) {
    return parameter.getParameterType() == NodeSessions.Credentials.class;
  }

  @Override
  public Object resolveArgument(
      MethodParameter parameter,
      @Nullable ModelAndViewContainer container,
      NativeWebRequest request,
      @Nullable WebDataBinderFactory binders) {
    var path =
        (Map<?, ?>)
            request.getAttribute(
                HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE, RequestAttributes.SCOPE_REQUEST);
    String secret = request.getHeader(Protocol.SECRET_HEADER);
    if (secret == null) {
      throw Bodies.invalid("The request needs the header " + Protocol.SECRET_HEADER + ".");
    }
    String generation =
        Objects.requireNonNullElse(request.getHeader(Protocol.GENERATION_HEADER), "0");
    return new NodeSessions.Credentials(
        parse("node", String.valueOf(Objects.requireNonNull(path).get("node")), UUID::fromString),
        secret,
        parse(Protocol.GENERATION_HEADER, generation, Long::valueOf));
  }

  private static <T> T parse(String name, String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException _) {
      throw Bodies.invalid("Invalid %s: \"%s\".".formatted(name, text));
    }
  }
}
