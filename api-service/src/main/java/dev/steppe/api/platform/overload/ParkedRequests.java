package dev.steppe.api.platform.overload;

import dev.steppe.api.platform.background.PeriodicTask;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.tomcat.util.net.SocketEvent;
import org.apache.tomcat.util.net.SocketWrapperBase;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.Ordered;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;

/** The requests that wait with no thread and no buffers, by their connections. */
@Component
public class ParkedRequests
    implements PeriodicTask, HandlerExceptionResolver, Ordered, MeterBinder {
  private static final Duration PATIENCE_AT_STOP = Duration.ofSeconds(3);

  private final Map<SocketWrapperBase<?>, ParkedRequest> bySocket = new ConcurrentHashMap<>();
  private final Map<ParkedRequest, CompletableFuture<Void>> unanswered = new ConcurrentHashMap<>();
  private volatile boolean closing;

  boolean isOpen() {
    return !closing;
  }

  void add(SocketWrapperBase<?> socket, ParkedRequest parked) {
    bySocket.put(socket, parked);
    CompletableFuture<Void> answered =
        parked
            .over
            .completeOnTimeout(
                false, closing ? 0 : parked.timeLeft().toNanos(), TimeUnit.NANOSECONDS)
            .thenRunAsync(() -> wake(socket, parked), Thread::startVirtualThread);
    unanswered.put(parked, answered);
    var _ = answered.whenComplete((_, _) -> unanswered.remove(parked));
  }

  @Nullable ParkedRequest remove(SocketWrapperBase<?> socket) {
    return bySocket.remove(socket);
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    Gauge.builder("steppe.http.parked", bySocket, Map::size)
        .description("Blocking queries and nodes' long polls that are waiting")
        .register(registry);
  }

  /** The turn comes first, so that thousands which wake at once do not all take buffers. */
  private void wake(SocketWrapperBase<?> socket, ParkedRequest parked) {
    if (parked.isResumed()) {
      return;
    }
    try {
      parked.giveTurn(parked.lane.resume());
      socket.processSocket(SocketEvent.OPEN_READ, false);
    } catch (InterruptedException _) {
      socket.close();
    } finally {
      bySocket.remove(socket, parked);
      parked.release();
    }
  }

  /** Wakes those that may have lost their right to wait. Their routes' guards then say why. */
  @Override
  public void run() {
    bySocket.forEach((socket, parked) -> {
      try {
        parked.permission.run();
      } catch (RuntimeException _) {
        parked.over.complete(false);
      }
      if (socket.isClosed()) {
        parked.over.complete(false);
      }
    });
  }

  @Override
  public Duration interval() {
    return ActiveRequest.WAITING_SLICE;
  }

  /**
   * Answers them all while the connector still takes requests, and after their waits have ended.
   */
  @EventListener(ContextClosedEvent.class)
  void answerAll() {
    closing = true;
    bySocket.values().forEach(parked -> parked.over.complete(false));
    CompletableFuture.allOf(unanswered.values().toArray(CompletableFuture<?>[]::new))
        .exceptionally(_ -> null)
        .completeOnTimeout(null, PATIENCE_AT_STOP.toNanos(), TimeUnit.NANOSECONDS)
        .join();
  }

  @Override
  public @Nullable ModelAndView resolveException(
      HttpServletRequest request,
      HttpServletResponse response,
      @Nullable Object handler,
      Exception thrown) {
    if (!(thrown instanceof ParkedRequest.Signal)) {
      return null;
    }
    response.setStatus(ParkingProcessor.PARKED);
    // This takes Tomcat out of its loop over the connection's requests. It is never sent.
    response.setHeader("Connection", "close");
    return new ModelAndView();
  }

  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }
}
