package dev.steppe.api.platform.web;

import dev.steppe.api.platform.overload.ParkedRequests;
import dev.steppe.wire.json.WireJson;
import org.apache.coyote.ContinueResponseTiming;
import org.apache.tomcat.util.buf.EncodedSolidusHandling;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import tools.jackson.databind.json.JsonMapper;

/** Sets the web server and its JSON up for Nomad's clients. */
@Configuration(proxyBeanMethods = false)
class HttpConfiguration {
  private static final int MAX_DISCARDED_BYTES = 128 << 20;

  @Bean
  JsonMapper jsonMapper() {
    return WireJson.server().rebuild().addHandler(new UnknownKeys()).build();
  }

  @Bean
  WebServerFactoryCustomizer<TomcatServletWebServerFactory> reasonPhrases() {
    return factory -> factory.setProtocol(ReasonPhraseProtocol.class.getName());
  }

  @Bean
  TomcatConnectorCustomizer nomadConnector(ParkedRequests parked) {
    return connector -> {
      var protocol = (ReasonPhraseProtocol) connector.getProtocolHandler();
      protocol.parkIn(parked);
      // Every connection has these for as long as it is open, and each node has two or three.
      protocol.setProperty("socket.appReadBufSize", "2048");
      protocol.setProperty("socket.appWriteBufSize", "4096");
      // Clients escape these in a job's ID, and Tomcat would refuse them with a page of its own.
      connector.setEncodedSolidusHandling(EncodedSolidusHandling.PASS_THROUGH.getValue());
      connector.setEncodedReverseSolidusHandling(EncodedSolidusHandling.PASS_THROUGH.getValue());
      // A client reads the refusal of a large body only if it can finish sending, or never starts.
      protocol.setMaxSwallowSize(MAX_DISCARDED_BYTES);
      protocol.setContinueResponseTiming(ContinueResponseTiming.ON_REQUEST_BODY_READ.toString());
    };
  }
}
