package dev.steppe.api.agent;

import dev.steppe.api.node.NodeSessions;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.PathIds;
import dev.steppe.wire.protocol.Protocol;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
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
    String secret = request.getHeader(Protocol.SECRET_HEADER);
    if (secret == null) {
      throw Refusal.invalid("The request needs the header " + Protocol.SECRET_HEADER + ".");
    }
    var servlet = Objects.requireNonNull(request.getNativeRequest(HttpServletRequest.class));
    return new NodeSessions.Credentials(PathIds.of(servlet, "node"), secret, generation(servlet));
  }

  private static long generation(HttpServletRequest request) {
    String text = Objects.requireNonNullElse(request.getHeader(Protocol.GENERATION_HEADER), "0");
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException _) {
      throw Refusal.invalid("Invalid %s: \"%s\".".formatted(Protocol.GENERATION_HEADER, text));
    }
  }
}
