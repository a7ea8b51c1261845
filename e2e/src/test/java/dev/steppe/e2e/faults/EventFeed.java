package dev.steppe.e2e.faults;

import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Tells the history of every commit, and resumes on the other server when one fails. */
final class EventFeed {
  private static final Duration TIMEOUT = Duration.ofSeconds(4);

  private final List<URI> servers;
  private final InvariantChecker history;
  private int turn;
  private long next = 1;

  EventFeed(List<URI> servers, InvariantChecker history) {
    this.servers = servers;
    this.history = history;
  }

  /** Returns or throws when the stream ends. */
  void follow() {
    URI stream =
        servers
            .get(turn++ % servers.size())
            .resolve("/v1/event/stream?topic=Allocation&topic=Node&topic=Job&index=" + next);
    try (Stream<String> lines =
        UnreliableApi.send(
                HttpRequest.newBuilder(stream).timeout(TIMEOUT),
                HttpResponse.BodyHandlers.ofLines())
            .body()) {
      lines
          .map(JsonMapper.shared()::readTree)
          .filter(frame -> !frame.isEmpty())
          .forEach(this::tell);
    }
  }

  private void tell(JsonNode frame) {
    long index = frame.required("Index").asLong();
    Violation.unless(index >= next, "The event stream went back from %d to %d", next, index);
    next = index + 1;
    List<AllocationSnapshot> changed = new ArrayList<>();
    for (JsonNode event : frame.required("Events")) {
      String topic = event.required("Topic").asString();
      JsonNode subject = event.required("Payload").required(topic);
      if (topic.equals("Allocation")) {
        changed.add(AllocationSnapshot.of(subject));
      } else if (topic.equals("Node")) {
        history.node(
            subject.required("Name").asString(),
            subject.required("Status").asString().equals("down"),
            Instant.ofEpochSecond(subject.required("StatusUpdatedAt").asLong()));
      } else if (event.required("Type").asString().equals("JobRegistered")
          && !subject.required("ParentID").asString().isEmpty()) {
        history.launched(subject.required("ID").asString());
      }
    }
    history.commit(changed);
  }
}
