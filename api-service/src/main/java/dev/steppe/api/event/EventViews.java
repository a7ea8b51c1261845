package dev.steppe.api.event;

import dev.steppe.api.allocation.AllocationViews;
import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.deployment.DeploymentViews;
import dev.steppe.api.evaluation.Evaluation;
import dev.steppe.api.evaluation.EvaluationViews;
import dev.steppe.api.job.JobEvent;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.JobViews;
import dev.steppe.api.node.NodeViews;
import dev.steppe.api.node.StoredNode;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.db.Event;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.event.EventFrame;
import dev.steppe.wire.service.ServiceRegistration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.springframework.stereotype.Component;
import tools.jackson.core.type.TypeReference;

/** Puts events into Nomad's shape. */
@Component
class EventViews {
  private static final TypeReference<Stored<Deployment>> DEPLOYMENT = new TypeReference<>() {};
  private static final TypeReference<Stored<Evaluation>> EVALUATION = new TypeReference<>() {};

  private final Allocations allocations;
  private final JobVersions versions;

  EventViews(Allocations allocations, JobVersions versions) {
    this.allocations = allocations;
    this.versions = versions;
  }

  EventFrame frame(long index, List<Event> events) {
    // Together, because a commit can hold thousands that share a version.
    List<StoredAllocation> changed =
        events.stream()
            .filter(event -> event.kind() == Event.Kind.ALLOCATION)
            .map(event -> Documents.read(event.document(), StoredAllocation.class))
            .toList();
    Map<String, AllocationView> allocationViews = new HashMap<>();
    AllocationViews.withoutJobs(allocations.assigned(changed))
        .forEach(view -> allocationViews.put(view.id(), view));
    return new EventFrame(
        index, events.stream().map(event -> view(index, event, allocationViews)).toList());
  }

  private EventFrame.EventView view(
      long index, Event event, Map<String, AllocationView> allocationViews) {
    String topic = Subscription.topicOf(event.kind());
    String key = event.keys().getFirst();
    Map<String, Object> payload = new TreeMap<>();
    Object object =
        switch (event.kind()) {
          case JOB -> {
            JobEvent job = Documents.read(event.document(), JobEvent.class);
            if (job.purged()) {
              payload.put("Deleted", true);
            }
            yield versions
                .find(job.version())
                .map(version -> JobViews.at(index, job, version))
                .orElse(null);
          }
          case ALLOCATION -> allocationViews.get(key);
          case DEPLOYMENT -> DeploymentViews.of(Documents.read(event.document(), DEPLOYMENT));
          case EVALUATION -> EvaluationViews.of(Documents.read(event.document(), EVALUATION));
          case SERVICE -> Documents.read(event.document(), ServiceRegistration.class);
          case NODE -> NodeViews.of(Documents.read(event.document(), StoredNode.class));
        };
    // Nothing more is left of a job that has since been purged, or of its allocations.
    payload.put(
        topic,
        Objects.requireNonNullElse(object, Map.of("ID", key, "Namespace", event.namespace())));
    return new EventFrame.EventView(
        topic,
        event.type(),
        key,
        event.namespace(),
        event.keys().subList(1, event.keys().size()),
        index,
        payload);
  }
}
