package dev.steppe.api.event;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.Callers;
import dev.steppe.api.platform.auth.TokenSecrets;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.db.Event;
import dev.steppe.api.platform.db.EventLog;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.api.platform.watch.Topics;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.wire.event.EventFrame;
import dev.steppe.wire.json.WireJson;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

@RestController
@Tag(name = "Events")
class EventController {
  private static final Duration HEARTBEAT = Duration.ofSeconds(10);
  private static final JsonMapper JSON = WireJson.client();

  private final EventLog log;
  private final EventViews views;
  private final Topics topics;
  private final Callers callers;
  private volatile boolean closing;

  EventController(EventLog log, EventViews views, Topics topics, Callers callers) {
    this.log = log;
    this.views = views;
    this.topics = topics;
    this.callers = callers;
  }

  @Operation(summary = "Follow changes, as a line of JSON for each commit and {} as a heartbeat")
  @ApiResponse(
      responseCode = "200",
      description = "Frames, one a line, without end.",
      content =
          @Content(
              mediaType = MediaType.APPLICATION_JSON_VALUE,
              schema = @Schema(implementation = EventFrame.class)))
  @Allow(Who.KNOWN_CALLERS)
  @GetMapping("/v1/event/stream")
  void streamEvents(
      @Parameter(
              description = "The first index to send. By default, only what happens from now on.")
          @RequestParam(defaultValue = "0")
          long index,
      @Parameter(
              description =
                  "`Job`, `Allocation`, `Deployment`, `Evaluation`, `Node`, `Service` or `*`, perhaps with `:KEY`. May be repeated.")
          @RequestParam(required = false)
          @Nullable List<String> topic,
      NamespaceScope scope,
      Caller caller,
      HttpServletRequest request,
      HttpServletResponse response) {
    // Not Spring's list, which splits a lone value at the commas that a job's ID may hold.
    var subscription =
        Subscription.of(
            scope, topic == null ? List.of() : List.of(request.getParameterValues("topic")));
    subscription.check(caller);
    if (index < 0) {
      throw Refusal.invalid("Invalid index: expected a whole number that is not negative.");
    }
    ActiveRequest.stayOpen();
    long seen = index == 0 ? topics.index(EventLog.TOPIC) : index - 1;
    response.setContentType(MediaType.APPLICATION_JSON_VALUE);
    response.setHeader("X-Steppe-Complete-From", Long.toString(log.completeFrom()));
    try {
      follow(subscription, seen, TokenSecrets.presentedBy(request), response.getOutputStream());
    } catch (IOException subscriberLeft) {
      // The usual end of a stream.
    }
  }

  /** Ends the streams, so that none holds up a graceful shutdown. */
  @EventListener(ContextClosedEvent.class)
  void endStreams() {
    closing = true;
  }

  private void follow(Subscription subscription, long start, String secret, OutputStream out)
      throws IOException {
    long seen = start;
    long heartbeatDue = System.nanoTime();
    while (!closing && !Thread.currentThread().isInterrupted()) {
      List<EventLog.Batch> batches = log.after(seen);
      // Afresh, so that a revoked token or a narrowed policy holds for open streams too.
      Caller caller = callers.of(secret);
      if (!caller.isKnown()) {
        return;
      }
      for (EventLog.Batch batch : batches) {
        List<Event> wanted =
            batch.events().stream().filter(event -> subscription.delivers(event, caller)).toList();
        if (!wanted.isEmpty()) {
          send(views.frame(batch.index(), wanted), out);
        }
        seen = batch.index();
      }
      if (System.nanoTime() - heartbeatDue >= 0) {
        send(Map.of(), out);
        heartbeatDue = System.nanoTime() + HEARTBEAT.toNanos();
      }
      if (batches.isEmpty()) {
        // Everything up to the horizon is gone, so waiting for it would spin.
        topics.await(
            EventLog.TOPIC,
            Math.max(1, Math.max(seen, log.completeFrom() - 1)),
            Duration.ofNanos(heartbeatDue - System.nanoTime()));
      }
    }
  }

  private static void send(Object frame, OutputStream out) throws IOException {
    out.write(JSON.writeValueAsBytes(frame));
    out.write('\n');
    out.flush();
  }
}
