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
import org.jspecify.annotations.Nullable;
import org.springframework.boot.tomcat.ConfigurableTomcatWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;

/** Lets a request see what the Servlet API hides: that its client has gone, and its processor. */
@Order(Ordered.HIGHEST_PRECEDENCE)
@Component
class DisconnectDetector implements WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory> {
  private static final String PROBE = DisconnectDetector.class.getName();
  private static final String PROCESSOR = ParkingProcessor.class.getName();

  /** Whether the client has gone. Only the request's own thread may ask. */
  static BooleanSupplier probeOf(HttpServletRequest request) {
    return (BooleanSupplier) Objects.requireNonNull(request.getAttribute(PROBE));
  }

  static @Nullable ParkingProcessor processorOf(HttpServletRequest request) {
    return (ParkingProcessor) request.getAttribute(PROCESSOR);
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
      ParkingProcessor processor = ParkingProcessor.of(request.getCoyoteRequest());
      request.setAttribute(PROCESSOR, processor);
      getNext().invoke(request, response);
      if (processor != null) {
        processor.keepHeadIfLeaving();
      }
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
