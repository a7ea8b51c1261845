package dev.steppe.agent.link;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.hook.PrestartHook;
import dev.steppe.agent.hook.TaskControl;
import dev.steppe.agent.socket.Listeners;
import dev.steppe.agent.socket.SocketRequest;
import dev.steppe.agent.storage.ConfinedPaths;
import dev.steppe.client.NodeClient;
import dev.steppe.jobspec.driver.FileIsolation;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.http.HttpResponse;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Serves the cluster's API at each task's {@code secrets/api.sock}. The node lends it no rights.
 */
public record TaskApi(NodeClient client) implements PrestartHook {
  private static final String SOCKET = "api.sock";
  private static final String VARIABLE = "NOMAD_UNIX_ADDR";
  private static final Pattern TARGET =
      Pattern.compile("/v1/(?!steppe/agent/)[\\w!$&'()*+,./:;=?@~%\\[\\]-]*");
  private static final Pattern DOT_SEGMENT = Pattern.compile("(?i)/(\\.|%2e){1,2}(/|;|$)");
  private static final Set<String> PASSED_ON =
      Set.of("x-nomad-token", "authorization", "content-type", "accept");

  @Override
  public Prepared prepare(Launch launch, TaskControl control, boolean running) {
    ConfinedPaths allocation = launch.folders().confined();
    Path socket = launch.folders().secrets().resolve(SOCKET);
    var listeners = new Listeners();
    try {
      listeners.inAllocation(allocation, socket, this::serve);
      // By way of the allocation's folder, the path would be too long for a socket.
      String path =
          FileIsolation.NONE.appliesTo(launch.task())
              ? allocation.actual(socket).toRealPath().toString()
              : launch.environment().interpolate("${NOMAD_SECRETS_DIR}/" + SOCKET);
      return new Prepared(
          launch.task().env().containsKey(VARIABLE) ? Map.of() : Map.of(VARIABLE, "unix://" + path),
          listeners::close);
    } catch (IOException e) {
      // Most tasks never use it.
      listeners.close();
      launch.events().emit("Task Setup", "The task has no secrets/api.sock: " + e);
      return Prepared.NOTHING;
    }
  }

  private void serve(SocketChannel connection) throws IOException, InterruptedException {
    SocketRequest request = SocketRequest.read(Channels.newInputStream(connection));
    OutputStream out = Channels.newOutputStream(connection);
    Map<String, String> headers = new HashMap<>();
    request.headers.forEach(
        header -> headers.put(header.getName().toLowerCase(Locale.ROOT), header.getValue()));
    headers.keySet().retainAll(PASSED_ON);
    if (!TARGET.matcher(request.target).matches() || DOT_SEGMENT.matcher(request.path()).find()) {
      SocketRequest.answer(out, 404, "This socket carries only the routes under /v1");
    } else if (!headers.containsKey("x-nomad-token") && !headers.containsKey("authorization")) {
      SocketRequest.answer(out, 401, "This socket needs a token, such as the task's identity");
    } else {
      relay(request, headers, out);
    }
  }

  private void relay(SocketRequest request, Map<String, String> headers, OutputStream out)
      throws IOException, InterruptedException {
    HttpResponse<InputStream> answer;
    try {
      answer = client.relay(request.method, request.target, headers, request.body);
    } catch (IllegalArgumentException _) {
      SocketRequest.answer(out, 400, "The request's method, address or headers are not valid");
      return;
    } catch (IOException _) {
      SocketRequest.answer(out, 502, "No server answers");
      return;
    }
    try (InputStream body = answer.body()) {
      SocketRequest.stream(out, answer.statusCode(), answer.headers(), body);
    }
  }
}
