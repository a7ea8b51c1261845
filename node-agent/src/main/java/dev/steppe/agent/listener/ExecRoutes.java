package dev.steppe.agent.listener;

import dev.steppe.agent.allocation.AllocationControl;
import dev.steppe.agent.driver.TaskCommand;
import dev.steppe.wire.protocol.Protocol;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;

/**
 * Runs commands inside tasks, in the frames of Nomad's exec protocol. The server holds the user's
 * WebSocket: one long answer carries the output to it, and it sends each frame of input as a
 * request.
 */
final class ExecRoutes {
  private static final Duration HEARTBEAT = Duration.ofSeconds(1);
  private static final Duration OUTPUT_GRACE = Duration.ofSeconds(2);
  private static final int CHUNK_BYTES = 16 * 1024;
  private static final int MAX_TERMINAL_SIDE = 65_535;

  private final Map<String, TaskCommand> sessions = new ConcurrentHashMap<>();

  void run(AllocationControl allocation, Exchange exchange)
      throws IOException, InterruptedException {
    String session = exchange.required("session");
    List<String> words =
        exchange.body().path("Command").valueStream().map(JsonNode::asString).toList();
    if (words.isEmpty()) {
      throw HttpStatusException.invalid("must provide a command");
    }
    try (TaskCommand command =
        allocation.exec(exchange.required("task"), words, exchange.flag("tty", false))) {
      sessions.put(session, command);
      relay(allocation, command, new Frames(exchange.stream(Exchange.JSON)));
    } finally {
      sessions.remove(session);
    }
  }

  void input(Exchange exchange) throws IOException, InterruptedException {
    JsonNode frame = exchange.body();
    TaskCommand command = sessions.get(exchange.required("session"));
    if (command != null) {
      JsonNode size = frame.path("tty_size");
      if (size.isObject()) {
        command.resize(side(size, "height"), side(size, "width"));
      }
      feed(command, frame.path("stdin"));
    }
    exchange.acknowledge();
  }

  private static void feed(TaskCommand command, JsonNode stdin) {
    try {
      if (stdin.path("data").isString()) {
        command.stdin().write(Base64.getDecoder().decode(stdin.path("data").asString()));
        command.stdin().flush();
      }
      if (stdin.path("close").asBoolean(false)) {
        command.stdin().close();
      }
    } catch (IllegalArgumentException e) {
      throw HttpStatusException.invalid("stdin.data must be base64");
    } catch (IOException noLongerRead) {
      // As in a shell's pipe, a command need not read all of its input.
    }
  }

  private static int side(JsonNode size, String name) {
    return Math.clamp(size.path(name).asLong(0), 0, MAX_TERMINAL_SIDE);
  }

  private static void relay(AllocationControl allocation, TaskCommand command, Frames frames)
      throws IOException, InterruptedException {
    List<Thread> pumps =
        List.of(
            Thread.startVirtualThread(() -> frames.pump("stdout", command.stdout())),
            Thread.startVirtualThread(() -> frames.pump("stderr", command.stderr())));
    Optional<Integer> code = command.awaitExit(HEARTBEAT);
    while (code.isEmpty()) {
      if (allocation.report().status().ended()) {
        return;
      }
      // It fails once the user has gone, which ends the command.
      frames.send(Map.of());
      code = command.awaitExit(HEARTBEAT);
    }
    for (Thread pump : pumps) {
      long seen;
      do {
        seen = frames.sent();
      } while (!pump.join(OUTPUT_GRACE) && frames.sent() != seen);
    }
    frames.send(Map.of("exited", true, "result", Map.of("exit_code", code.get())));
  }

  /** One JSON object a line. */
  private static final class Frames {
    private final OutputStream out;
    private long sent;

    Frames(OutputStream out) {
      this.out = out;
    }

    synchronized void send(Map<String, Object> frame) throws IOException {
      out.write(Protocol.encode(new TreeMap<>(frame)));
      out.write('\n');
      out.flush();
      sent++;
    }

    synchronized long sent() {
      return sent;
    }

    void pump(String name, InputStream source) {
      byte[] buffer = new byte[CHUNK_BYTES];
      try (source) {
        for (int length = source.read(buffer); length >= 0; length = source.read(buffer)) {
          send(Map.of(name, Map.of("data", Arrays.copyOf(buffer, length))));
        }
        send(Map.of(name, Map.of("close", true)));
      } catch (IOException eitherSideLeft) {
        // The heartbeat, or the command's exit, ends the session.
      }
    }
  }
}
