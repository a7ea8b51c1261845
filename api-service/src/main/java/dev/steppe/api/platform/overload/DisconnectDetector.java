package dev.steppe.api.platform.overload;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.ActionCode;
import org.springframework.boot.tomcat.ConfigurableTomcatWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.stereotype.Component;

/** Lets a request see that its client has closed the connection, which the Servlet API cannot. */
@Component
class DisconnectDetector implements WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory> {
  private static final String PROBE = DisconnectDetector.class.getName();

  /** Whether the client has gone. Only the request's own thread may ask. */
  static BooleanSupplier probeOf(HttpServletRequest request) {
    return (BooleanSupplier) Objects.requireNonNull(request.getAttribute(PROBE));
  }

  @Override
  public void customize(ConfigurableTomcatWebServerFactory factory) {
    factory.addEngineValves(new Probing());
  }

  private static final class Probing extends ValveBase {
    Probing() {
      super(true);
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
      request.setAttribute(PROBE, (BooleanSupplier) () -> hasGone(request));
      getNext().invoke(request, response);
    }

    /**
     * Tomcat counts a closed connection as one readable byte, at every try. Real bytes, such as
     * those of the next request, are read only once, and then are in its buffer.
     */
    private static boolean hasGone(Request request) {
      boolean stirred = readable(request, true);
      return stirred && readable(request, true) && !readable(request, false);
    }

    private static boolean readable(Request request, boolean trySocket) {
      request.getCoyoteRequest().action(ActionCode.AVAILABLE, trySocket);
      return request.getCoyoteRequest().getAvailable() > 0;
    }
  }
}
