package dev.steppe.api.job;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.steppe.jobspec.job.Job;
import java.time.Duration;
import java.util.function.Function;

/**
 * Remembers what a function gave for the jobs last asked about. It goes by identity, since a stored
 * version is parsed once and comparing jobs would cost as much as the function.
 */
public final class JobMemo<V> implements Function<Job, V> {
  private static final int MOST_JOBS = 32;

  private final LoadingCache<Job, V> results;

  public JobMemo(Function<Job, V> function) {
    results =
        Caffeine.newBuilder()
            .weakKeys()
            .maximumSize(MOST_JOBS)
            .expireAfterAccess(Duration.ofMinutes(10))
            .executor(Runnable::run)
            .build(function::apply);
  }

  @Override
  public V apply(Job job) {
    return results.get(job);
  }
}
