package dev.steppe.api.http.query;

import dev.steppe.api.job.Jobs;
import dev.steppe.core.cluster.JobKey;
import java.util.Optional;

/**
 * The namespace that a request addresses, from its {@code namespace} and {@code region} parameters.
 * A controller method receives one by declaring it.
 *
 * @param given the parameter as it came: a name, {@code *} or empty
 */
public record Scope(String given) {
  public static final String REGION = "global";
  public static final String DEFAULT_NAMESPACE = "default";

  /** Refuses a region that does not exist. Empty text stands for the default. */
  public static Scope of(String namespace, String region) {
    if (!region.isEmpty() && !region.equals(REGION)) {
      throw Bodies.invalid(
          "Region \"%s\" does not exist: a Steppe cluster is one region, \"%s\"."
              .formatted(region, REGION));
    }
    return new Scope(namespace);
  }

  static Scope from(Parameters parameters) {
    return of(parameters.text("namespace"), parameters.text("region"));
  }

  /** Always one namespace, so that a route that does not filter cannot show too much. */
  public String namespace() {
    return named().orElse(DEFAULT_NAMESPACE);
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
    return given.equals(Jobs.ALL_NAMESPACES);
  }

  public JobKey job(String id) {
    return new JobKey(namespace(), id);
  }
}
