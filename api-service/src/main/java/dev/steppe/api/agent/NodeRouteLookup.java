package dev.steppe.api.agent;

import dev.steppe.wire.protocol.Protocol;
import jakarta.servlet.http.HttpServletRequest;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.webmvc.autoconfigure.WebMvcRegistrations;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/**
 * Finds a node's route by its name. Spring tries a path with a variable in it against every route,
 * which took a third of a heartbeat's time.
 */
@Component
class NodeRouteLookup implements WebMvcRegistrations {
  @Override
  public RequestMappingHandlerMapping getRequestMappingHandlerMapping() {
    return new ByName();
  }

  private static final class ByName extends RequestMappingHandlerMapping {
    @Override
    protected Set<String> getDirectPaths(RequestMappingInfo route) {
      Set<String> paths = new HashSet<>(super.getDirectPaths(route));
      route.getPatternValues().stream()
          .filter(path -> path.startsWith(Protocol.BASE))
          .forEach(paths::add);
      return paths;
    }

    @Override
    protected @Nullable HandlerMethod lookupHandlerMethod(String path, HttpServletRequest request)
        throws Exception {
      int name =
          path.startsWith(Protocol.PREFIX) ? path.indexOf('/', Protocol.PREFIX.length()) : -1;
      return super.lookupHandlerMethod(
          name < 0 ? path : Protocol.BASE + path.substring(name), request);
    }
  }
}
