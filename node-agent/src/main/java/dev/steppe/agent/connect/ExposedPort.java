package dev.steppe.agent.connect;

import dev.steppe.agent.socket.Listeners;
import dev.steppe.agent.socket.SocketRequest;
import dev.steppe.core.service.SidecarProxy.ExposedPath;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Lets requests for a service's exposed paths, and no others, into its group's network. Envoy does
 * this itself; Consul's built-in proxy does not.
 *
 * @param paths those of this port as the job has them now, since a check's path changes in place
 */
record ExposedPort(Path namespace, Supplier<List<ExposedPath>> paths) implements Listeners.Handler {
  private static final int REQUEST_MILLIS = 5_000;
  private static final int ANSWER_MILLIS = 60_000;

  @Override
  public void serve(SocketChannel connection) throws IOException {
    connection.socket().setSoTimeout(REQUEST_MILLIS);
    SocketRequest request = SocketRequest.read(connection.socket().getInputStream());
    OutputStream caller = connection.socket().getOutputStream();
    Optional<ExposedPath> exposed =
        paths.get().stream().filter(path -> request.path().equals(bare(path.path()))).findFirst();
    if (exposed.isEmpty()) {
      SocketRequest.answer(caller, 404, "This path is not exposed");
      return;
    }
    try (SocketChannel task = NamespaceSockets.open(namespace)) {
      try {
        task.socket()
            .connect(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), exposed.get().localPort()),
                REQUEST_MILLIS);
      } catch (IOException e) {
        SocketRequest.answer(
            caller, 503, "The task does not answer on port " + exposed.get().localPort());
        return;
      }
      task.socket().setSoTimeout(ANSWER_MILLIS);
      request.sendTo(task.socket().getOutputStream());
      task.socket().getInputStream().transferTo(caller);
    }
  }

  private static String bare(String path) {
    return (path.startsWith("/") ? path : "/" + path).split("\\?", 2)[0];
  }
}
