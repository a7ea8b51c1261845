package dev.steppe.agent.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.core.cluster.Report.Verdict;
import dev.steppe.core.service.CheckTarget;
import java.io.ByteArrayOutputStream;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.Message;
import org.apache.hc.core5.http.impl.bootstrap.HttpAsyncRequester;
import org.apache.hc.core5.http.nio.AsyncRequestProducer;
import org.apache.hc.core5.http.nio.entity.BasicAsyncEntityConsumer;
import org.apache.hc.core5.http.nio.support.AsyncRequestBuilder;
import org.apache.hc.core5.http.nio.support.BasicResponseConsumer;
import org.apache.hc.core5.http2.HttpVersionPolicy;
import org.apache.hc.core5.http2.impl.nio.bootstrap.H2RequesterBootstrap;
import org.apache.hc.core5.http2.ssl.H2ClientTlsStrategy;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.reactor.IOReactorConfig;
import org.apache.hc.core5.util.Timeout;

/** gRPC's health protocol. Its two messages have one field each, so no protobuf library is used. */
final class GrpcProbe {
  private static final String METHOD = "/grpc.health.v1.Health/Check";
  private static final int FRAME_HEADER_BYTES = 5;
  private static final int FIELD_1_AS_BYTES = 0x0a;

  /** An uncompressed frame of two bytes: field 1, a number, is 1. */
  private static final byte[] SERVING = {0, 0, 0, 0, 2, 0x08, 1};

  private GrpcProbe() {}

  static ProbeOutcome run(CheckTarget.Grpc check) throws Exception {
    var host =
        new HttpHost(
            check.useTls() ? "https" : "http",
            InetAddress.getByName(check.host()),
            ProbeTls.serverName(check.tls(), check.host()),
            check.port());
    AsyncRequestProducer request =
        AsyncRequestBuilder.post()
            .setHttpHost(host)
            .setPath(METHOD)
            .addHeader("te", "trailers")
            .setEntity(frame(check.service()), ContentType.create("application/grpc"))
            .build();
    var answer = new BasicResponseConsumer<>(new BasicAsyncEntityConsumer());
    HttpAsyncRequester requester = requester(check);
    try {
      requester.start();
      return verdictOf(requester.execute(host, request, answer, Timeout.DISABLED, null).get());
    } finally {
      requester.close(CloseMode.IMMEDIATE);
    }
  }

  private static HttpAsyncRequester requester(CheckTarget.Grpc check)
      throws GeneralSecurityException {
    return H2RequesterBootstrap.bootstrap()
        .setIOReactorConfig(IOReactorConfig.custom().setIoThreadCount(1).build())
        .setVersionPolicy(HttpVersionPolicy.FORCE_HTTP_2)
        .setTlsStrategy(
            new H2ClientTlsStrategy(
                ProbeTls.context(check.tls()),
                (_, engine) ->
                    engine.setSSLParameters(
                        ProbeTls.parameters(engine.getSSLParameters(), check.tls())),
                null))
        .create();
  }

  private static ProbeOutcome verdictOf(Message<HttpResponse, byte[]> answer) {
    if (Arrays.equals(answer.getBody(), SERVING)) {
      return new ProbeOutcome(Verdict.PASSING, "gRPC status SERVING");
    }
    Header error = answer.getHead().getFirstHeader("grpc-status");
    return ProbeOutcome.critical(
        error == null ? "gRPC status is not SERVING" : "gRPC error code " + error.getValue());
  }

  private static byte[] frame(String service) {
    var message = new ByteArrayOutputStream();
    byte[] name = service.getBytes(UTF_8);
    if (name.length > 0) {
      message.write(FIELD_1_AS_BYTES);
      int length = name.length;
      for (; length >= 0x80; length >>>= 7) {
        message.write(length | 0x80);
      }
      message.write(length);
      message.writeBytes(name);
    }
    return ByteBuffer.allocate(FRAME_HEADER_BYTES + message.size())
        .put((byte) 0)
        .putInt(message.size())
        .put(message.toByteArray())
        .array();
  }
}
