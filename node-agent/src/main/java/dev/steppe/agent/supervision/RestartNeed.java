package dev.steppe.agent.supervision;

import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a task asks for a turn to restart.
 *
 * @param sources the names of what has changed; with none, it needs no restart
 * @param deadline when something that it runs with expires
 */
public record RestartNeed(List<String> sources, @Nullable Instant deadline) {
  public RestartNeed {
    sources = List.copyOf(sources);
  }

  public static RestartNeed all(Collection<RestartNeed> needs) {
    return new RestartNeed(
        needs.stream().flatMap(need -> need.sources.stream()).toList(),
        needs.stream()
            .flatMap(need -> Stream.ofNullable(need.deadline))
            .min(Comparator.naturalOrder())
            .orElse(null));
  }
}
