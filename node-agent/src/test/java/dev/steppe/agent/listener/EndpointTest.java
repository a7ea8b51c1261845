package dev.steppe.agent.listener;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.agent.host.TlsSettings;
import java.io.IOException;
import java.net.InetAddress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndpointTest {
  @ParameterizedTest
  @CsvSource({"127.0.0.1, http://127.0.0.1:, false", "192.0.2.1, https://192.0.2.1:, true"})
  void aNodeThatIsReachedBeyondLoopbackSpeaksTlsUnasked(
      String advertised, String url, boolean ownCertificate) throws IOException {
    var onLoopback = new Endpoint.Settings(InetAddress.getLoopbackAddress(), 0);
    Endpoint.Bound bound =
        new Endpoint(onLoopback, advertised, new TlsSettings(null, null, null)).open();
    bound.server().stop(0);

    assertThat(bound.url()).startsWith(url);
    assertThat(bound.certificate() != null).isEqualTo(ownCertificate);
  }
}
