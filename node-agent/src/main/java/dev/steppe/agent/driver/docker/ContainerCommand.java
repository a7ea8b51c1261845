package dev.steppe.agent.driver.docker;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.steppe.agent.concurrent.Timeouts;
import dev.steppe.agent.driver.TaskCommand;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * A command inside a container. It has a connection of its own, because ending its input takes a
 * half-close, which docker-java's transport cannot do.
 */
final class ContainerCommand implements TaskCommand {
  private static final Logger log = LoggerFactory.getLogger(ContainerCommand.class);
  private static final Duration POLL = Duration.ofMillis(20);
  private static final Duration CLOSE_LIMIT = Duration.ofSeconds(5);

  private final Engine engine;
  private final String id;
  private final boolean terminal;
  private final SocketChannel connection;
  private final Pipe stdout = Pipe.open();
  private final Pipe stderr = Pipe.open();
  private final Thread splitter;
  private volatile boolean exited;

  private ContainerCommand(
      Engine engine, String id, boolean terminal, SocketChannel connection, InputStream output)
      throws IOException {
    this.engine = engine;
    this.id = id;
    this.terminal = terminal;
    this.connection = connection;
    this.splitter = Thread.ofVirtual().unstarted(() -> split(output));
  }

  static ContainerCommand start(
      Engine engine, String container, List<String> command, boolean terminal)
      throws IOException, InterruptedException {
    Map<String, Object> definition =
        Map.of(
            "Cmd", command,
            "Tty", terminal,
            "AttachStdin", true,
            "AttachStdout", true,
            "AttachStderr", true);
    String id = engine.post("/containers/" + container + "/exec", definition).path("Id").asString();
    SocketChannel connection = engine.connect();
    try {
      var started =
          new ContainerCommand(engine, id, terminal, connection, attach(connection, id, terminal));
      started.splitter.start();
      return started;
    } catch (IOException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public OutputStream stdin() {
    return new FilterOutputStream(Channels.newOutputStream(connection)) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
      }

      @Override
      public void close() throws IOException {
        // For a terminal, the engine would take a half-close as the end of the output too.
        if (!terminal && connection.isOpen()) {
          connection.shutdownOutput();
        }
      }
    };
  }

  @Override
  public InputStream stdout() {
    return Channels.newInputStream(stdout.source());
  }

  @Override
  public InputStream stderr() {
    return Channels.newInputStream(stderr.source());
  }

  @Override
  public void resize(int rows, int columns) throws IOException, InterruptedException {
    if (terminal) {
      try {
        engine.command(docker -> docker.resizeExecCmd(id).withSize(rows, columns).exec());
      } catch (EngineException ended) {
        log.debug("Cannot resize a terminal: {}", ended.getMessage());
      }
    }
  }

  @Override
  public Optional<Integer> awaitExit(Duration limit) throws IOException, InterruptedException {
    long start = System.nanoTime();
    boolean _ = splitter.join(limit);
    while (true) {
      JsonNode state = state();
      if (!state.path("Running").asBoolean(false) && state.path("ExitCode").isNumber()) {
        exited = true;
        return Optional.of(state.path("ExitCode").asInt());
      }
      if (Duration.ofNanos(System.nanoTime() - start).compareTo(limit) > 0) {
        return Optional.empty();
      }
      Thread.sleep(POLL);
    }
  }

  @Override
  public void close() {
    try (connection;
        var _ = stdout.source();
        var _ = stderr.source()) {
      if (!exited) {
        kill(Timeouts.within(CLOSE_LIMIT, this::state));
      }
    } catch (IOException | TimeoutException e) {
      log.debug("Cannot end a command in a container: {}", e.toString());
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  private JsonNode state() throws IOException, InterruptedException {
    return engine.get("/exec/" + id + "/json");
  }

  /** The engine has no call for this. Its number for the process may be a virtual machine's. */
  private static void kill(JsonNode state) throws IOException {
    Optional<ProcessHandle> process =
        ProcessHandle.of(state.path("Pid").asLong(0))
            .filter(_ -> state.path("Running").asBoolean(false));
    if (process.isPresent()
        && Files.readString(Path.of("/proc/" + process.get().pid() + "/cgroup"))
            .contains(state.path("ContainerID").asString())) {
      List<ProcessHandle> children = process.get().descendants().toList();
      process.get().destroyForcibly();
      children.forEach(ProcessHandle::destroyForcibly);
    }
  }

  /** Asks the engine to start the command, and to turn the connection into its streams. */
  private static InputStream attach(SocketChannel connection, String id, boolean terminal)
      throws IOException {
    String body = "{\"Tty\":" + terminal + "}";
    String request =
        String.join(
            "\r\n",
            "POST /exec/" + id + "/start HTTP/1.1",
            "Host: docker",
            "Connection: Upgrade",
            "Upgrade: tcp",
            "Content-Type: application/json",
            "Content-Length: " + body.length(),
            "",
            body);
    Channels.newOutputStream(connection).write(request.getBytes(US_ASCII));
    var answer = new BufferedInputStream(Channels.newInputStream(connection));
    var head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      int next = answer.read();
      if (next < 0) {
        throw new EOFException("The engine closed the connection");
      }
      head.append((char) next);
    }
    if (!head.toString().matches("(?s)HTTP/1.1 (101|200) .*")) {
      throw new IOException("The engine answered " + head.substring(0, head.indexOf("\r\n")));
    }
    return answer;
  }

  private void split(InputStream output) {
    try (OutputStream out = Channels.newOutputStream(stdout.sink());
        OutputStream err = Channels.newOutputStream(stderr.sink())) {
      if (terminal) {
        output.transferTo(out);
        return;
      }
      for (var frame = Frame.read(output); frame.isPresent(); frame = Frame.read(output)) {
        (frame.get().error ? err : out).write(frame.get().bytes);
      }
    } catch (IOException closed) {
      log.debug("A command's output ended early: {}", closed.toString());
    }
  }
}
