package dev.steppe.api.platform.overload;

import dev.steppe.api.platform.error.PlainErrors;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.wire.protocol.Protocol;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Gives each request a turn in its lane, or refuses it before it has done anything. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE + 30)
class LoadSheddingFilter extends OncePerRequestFilter {

  private static final Pattern VITAL =
      Pattern.compile(Protocol.PREFIX + "[^/]+" + Protocol.HEARTBEAT + "|/actuator/health(/.*)?");

  // A virtual thread queues for a core after every statement, and holds its connection meanwhile.
  private final ExecutorService vitalThreads =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().name("vital-", 0).factory());

  private final Lane vital;
  private final Lane nodes;
  private final Lane planning;
  private final Lane longPlanning;
  private final Lane clients;

  LoadSheddingFilter(LoadSettings settings) {
    // These take a moment each, so their number is no setting.
    vital = new Lane("heartbeats", 256, settings);
    nodes = Lane.ofNodes(settings);
    planning = new Lane("plans", settings.maxPlanning(), settings);
    longPlanning = new Lane("large plans", Math.ceilDiv(settings.maxPlanning(), 2), settings);
    clients = new Lane("requests", settings.maxWorking(), settings);
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    Lane lane = laneOf(request.getRequestURI());
    var active =
        new ActiveRequest(
            lane, planning, longPlanning, lane == vital, DisconnectDetector.probeOf(request));
    Optional.ofNullable(DisconnectDetector.processorOf(request)).ifPresent(active::servedBy);
    var serving =
        new FutureTask<>(() -> {
          try (active) {
            chain.doFilter(request, new Answer(response, active));
            return active;
          }
        });
    try {
      active.enter();
      Runnable bound = () -> ScopedValue.where(ActiveRequest.CURRENT, active).run(serving);
      if (lane == vital && needsOwnThread(request)) {
        CompletableFuture.runAsync(bound, vitalThreads).join();
      } else {
        bound.run();
      }
      rethrowFailureOf(serving);
    } catch (Refusal refusal) {
      active.close();
      PlainErrors.send(response, refusal);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ServletException(e);
    }
  }

  /** It needs nothing, and must be answered even while heartbeats wait for the database. */
  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    return request.getRequestURI().equals("/actuator/health/liveness");
  }

  @Override
  public void destroy() {
    vitalThreads.shutdown();
  }

  private static void rethrowFailureOf(Future<?> done) throws ServletException, IOException {
    if (done.state() == Future.State.FAILED) {
      switch (done.exceptionNow()) {
        case IOException e -> throw e;
        case ServletException e -> throw e;
        case RuntimeException e -> throw e;
        case Error e -> throw e;
        case Throwable other -> throw new ServletException(other);
      }
    }
  }

  /** For thousands of heartbeats a second, threads are worth their cost only in a crowd. */
  private boolean needsOwnThread(HttpServletRequest request) {
    return !request.getRequestURI().startsWith(Protocol.PREFIX)
        || nodes.hasQueue()
        || clients.hasQueue()
        || vital.hasQueue();
  }

  private Lane laneOf(String path) {
    if (VITAL.matcher(path).matches()) {
      return vital;
    }
    // A request moves to the lane of plans only once it is let in, and its body has arrived.
    return path.startsWith(Protocol.PREFIX) ? nodes : clients;
  }

  private static final class Answer extends HttpServletResponseWrapper {
    private final ActiveRequest active;

    Answer(HttpServletResponse response, ActiveRequest active) {
      super(response);
      this.active = active;
    }

    @Override
    public ServletOutputStream getOutputStream() throws IOException {
      active.beginAnswer();
      return super.getOutputStream();
    }

    @Override
    public PrintWriter getWriter() throws IOException {
      active.beginAnswer();
      return super.getWriter();
    }
  }
}
