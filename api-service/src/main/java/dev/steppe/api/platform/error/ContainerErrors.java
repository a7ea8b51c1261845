package dev.steppe.api.platform.error;

import java.io.IOException;
import java.io.Writer;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.core.StandardHost;
import org.apache.catalina.valves.ErrorReportValve;
import org.springframework.boot.tomcat.ConfigurableTomcatWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** Puts in plain text what Tomcat refuses before any of Steppe's code sees the request. */
@Component
class ContainerErrors implements WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory> {
  @Override
  public void customize(ConfigurableTomcatWebServerFactory factory) {
    factory.addContextCustomizers(context -> {
      // The valve that is added last reports first, and only one reports.
      var host = (StandardHost) context.getParent();
      host.setErrorReportValveClass(PlainReport.class.getName());
      host.getPipeline().addValve(new PlainReport());
    });
  }

  private static final class PlainReport extends ErrorReportValve {
    @Override
    protected void report(Request request, Response response, Throwable cause) {
      int status = response.getStatus();
      if (status < HttpStatus.BAD_REQUEST.value()
          || response.getContentWritten() > 0
          || !response.setErrorReported()) {
        return;
      }
      try {
        response.setContentType("text/plain;charset=UTF-8");
        Writer writer = response.getReporter();
        if (writer != null) {
          writer.write(
              status == HttpStatus.BAD_REQUEST.value()
                  ? "The request is malformed. Its path must be percent-encoded UTF-8 without NUL, and its headers valid and not too long."
                  : "The request failed with status %d.".formatted(status));
          response.finishResponse();
        }
      } catch (IOException | IllegalStateException e) {
        containerLog.debug("The client left before it could be told of an error", e);
      }
    }
  }
}
