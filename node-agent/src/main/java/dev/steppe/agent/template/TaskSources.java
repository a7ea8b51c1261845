package dev.steppe.agent.template;

import dev.steppe.agent.driver.Launch;
import dev.steppe.jobspec.template.Rendering;
import dev.steppe.jobspec.template.Sources;
import dev.steppe.jobspec.template.TemplateQuery;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What one run's templates see. Asking for something starts a watch on it. */
final class TaskSources implements Sources, AutoCloseable {
  private final Launch launch;
  private final RenderState renderState;
  private final Watches watches;
  private final Function<TemplateQuery, Dependency> dependencies;
  private final Semaphore changes = new Semaphore(0);
  private final Map<TemplateQuery, Watches.Watch> watched = new HashMap<>();

  // Held still between two waits, so that one rendering never sees two answers to one question.
  private final Map<TemplateQuery, Watches.State> seen = new HashMap<>();
  private boolean closed;

  TaskSources(
      Launch launch,
      RenderState renderState,
      Watches watches,
      Function<TemplateQuery, Dependency> dependencies) {
    this.launch = launch;
    this.renderState = renderState;
    this.watches = watches;
    this.dependencies = dependencies;
  }

  @Override
  public String env(String name) {
    return renderState.env(name, launch.environment()::lookup);
  }

  @Override
  public Optional<JsonNode> answer(TemplateQuery query) {
    return state(query).answer();
  }

  @Override
  public Optional<String> objection(TemplateQuery query) {

    return Optional.ofNullable(
        switch (query.kind()) {
          case SECRET, SECRET_WRITE, SECRETS ->
              launch.task().vault() == null
                  ? "is in Vault, and the task has no vault block"
                  : withDots(query);
          case FILE ->
              Dependencies.inAllocation(launch.folders(), query.name()).isPresent()
                  ? null
                  : "is outside the allocation's folder";
          default -> withDots(query);
        });
  }

  @Override
  public Instant firstRendered() {
    return renderState.firstRendered();
  }

  /** When the answer before the present one stops working, if it does. */
  Optional<Instant> replacedEnds(TemplateQuery query) {
    return Optional.ofNullable(state(query).replacedEnds());
  }

  /** Whether a first answer is still on its way. */
  boolean isAsking(Rendering.Waiting waiting) {
    return states(waiting).anyMatch(Watches.State.ASKING::equals);
  }

  /** Whether what is missing is known not to exist. */
  boolean hasAnswered(Rendering.Waiting waiting) {
    return states(waiting).allMatch(state -> state.answer().isPresent());
  }

  Optional<String> error(Rendering.Waiting waiting) {
    return states(waiting).map(Watches.State::error).filter(text -> !text.isEmpty()).findFirst();
  }

  void awaitChange(Duration limit) throws InterruptedException {
    boolean _ = changes.tryAcquire(limit.toNanos(), TimeUnit.NANOSECONDS);
    changes.drainPermits();
    seen.clear();
  }

  synchronized void keepOnly(Set<TemplateQuery> needed) {
    for (TemplateQuery query : List.copyOf(watched.keySet())) {
      if (!needed.contains(query)) {
        watches.leave(Objects.requireNonNull(watched.remove(query)), changes);
      }
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    keepOnly(Set.of());
  }

  private Stream<Watches.State> states(Rendering.Waiting waiting) {
    return waiting.missing().keySet().stream().map(this::state);
  }

  private Watches.State state(TemplateQuery query) {
    return seen.computeIfAbsent(query, this::latest);
  }

  private synchronized Watches.State latest(TemplateQuery query) {
    return closed
        ? Watches.State.ASKING
        : watched
            .computeIfAbsent(query, _ -> watches.join(dependencies.apply(query), changes))
            .state();
  }

  static @Nullable String withDots(TemplateQuery query) {
    return ("/" + query.name() + "/").matches("(?s).*/\\.\\.?/.*")
        ? "has . or .. as a part of its path"
        : null;
  }
}
