package dev.steppe.api.platform.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class StrangersTest {
  private final List<Socket> uploads = new ArrayList<>();

  @AfterEach
  void hangUp() throws IOException {
    for (Socket upload : uploads) {
      upload.close();
    }
  }

  /** Promises a body of that length, sends the start of it, and stalls. */
  private Socket upload(String path, String secret, int length, int sent) throws IOException {
    URI server = Secured.SERVER.address();
    var socket = new Socket(server.getHost(), server.getPort());
    socket.setSoTimeout(90_000);
    uploads.add(socket);
    String head =
        "POST %s HTTP/1.1\r\nHost: localhost\r\nX-Nomad-Token: %s\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: %d\r\n\r\n"
            .formatted(path, secret, length);
    socket.getOutputStream().write((head + " ".repeat(sent)).getBytes(UTF_8));
    return socket;
  }

  private static String status(Socket socket) throws IOException {
    return new String(socket.getInputStream().readNBytes(12), UTF_8);
  }

  @Test
  void aStrangerIsRefusedBeforeTheBodyArrives() throws IOException {
    assertThat(status(upload("/v1/jobs", "", 5_000_000, 10))).endsWith("403");
    assertThat(status(upload("/v1/jobs", "guess", 100, 10))).endsWith("403");
    assertThat(status(upload("/v1/acl/bootstrap", "", 5_000_000, 10))).endsWith("413");
  }

  @Test
  void withTwoHundredSlowUploadsOpenALargeJobIsPlanned() throws IOException {
    String team = Secured.newNamespace();
    Secured writer = Secured.with("write", team);
    for (int n = 0; n < 200; n++) {
      String path = List.of("/v1/jobs", "/v1/job/web/plan", "/v1/acl/bootstrap").get(n % 3);
      boolean large = n % 10 < 2;
      upload(
          path,
          n % 2 == 0 ? writer.secret() : "",
          large ? 6_000_000 : 2_000,
          large ? 1_500_000 : 100);
    }

    ObjectNode job = (ObjectNode) Secured.request(Secured.file(team, "", "one")).get("Job");
    ArrayNode blocks = ((ObjectNode) job.at("/TaskGroups/0/Tasks/0")).putArray("Templates");
    IntStream.range(0, 10)
        .forEach(n ->
            blocks
                .addObject()
                .put("DestPath", "local/" + n)
                .put("EmbeddedTmpl", "abc\n".repeat(100_000)));

    assertThat(
            writer.put("/v1/job/web/plan", Map.of("Job", job)).json().path("PlanDigest").asString())
        .isNotEmpty();
  }
}
