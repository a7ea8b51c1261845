package dev.steppe.api.agent;

import dev.steppe.wire.protocol.Protocol;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.webmvc.autoconfigure.WebMvcRegistrations;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/**
 * Finds an agent's route by its name. Spring tries a path with a variable against every route, and
 * agents send most of a large cluster's requests.
 */
@Component
class AgentRouting implements WebMvcRegistrations {

  @Override
  public RequestMappingHandlerMapping getRequestMappingHandlerMapping() {
    return new RequestMappingHandlerMapping() {
      @Override
      protected Set<String> getDirectPaths(RequestMappingInfo route) {
        Set<String> patterns = route.getPatternValues();
        return patterns.stream().allMatch(pattern -> pattern.startsWith(Protocol.BASE))
            ? patterns
            : super.getDirectPaths(route);
      }

      // What is found by name is still matched against the request itself.
      @Override
      protected @Nullable HandlerMethod lookupHandlerMethod(String path, HttpServletRequest request)
          throws Exception {
        int afterNode =
            path.startsWith(Protocol.PREFIX) ? path.indexOf('/', Protocol.PREFIX.length()) : -1;
        return super.lookupHandlerMethod(
            afterNode < 0 ? path : Protocol.BASE + path.substring(afterNode), request);
      }
    };
  }
}
