package dev.steppe.api.platform.web;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.jobspec.job.Job;
import java.util.Optional;

/**
 * The namespace that a request addresses, from its {@code namespace} and {@code region} parameters.
 * A controller method receives one by declaring it.
 *
 * @param given the parameter as it came: a name, {@code *} or empty
 */
public record NamespaceScope(String given) {
  public static final String REGION = "global";

  /** Nomad's wildcard for every namespace. */
  public static final String ALL = "*";

  /** Refuses a region that does not exist. Empty text stands for the default. */
  public static NamespaceScope of(String namespace, String region) {
    if (!region.isEmpty() && !region.equals(REGION)) {
      throw Refusal.invalid(
          "Region \"%s\" does not exist: a Steppe cluster is one region, \"%s\"."
              .formatted(region, REGION));
    }
    return new NamespaceScope(namespace);
  }

  static NamespaceScope from(Parameters parameters) {
    return of(parameters.text("namespace"), parameters.text("region"));
  }

  /** Always one namespace, so that a route that does not filter cannot show too much. */
  public String namespace() {
    return named().orElse(Job.DEFAULT_NAMESPACE);
  }

  /** The namespace, if the request spells one out. */
  public Optional<String> named() {
    return given.isEmpty() || isEverywhere() ? Optional.empty() : Optional.of(given);
  }

  /**
   * What a list is about: one namespace or {@code *}. Its items must be filtered for the caller.
   */
  public String listed() {
    return isEverywhere() ? given : namespace();
  }

  public boolean isEverywhere() {
    return given.equals(ALL);
  }

  public JobKey job(String id) {
    return new JobKey(namespace(), id);
  }
}
