package dev.steppe.api.http.query;

import dev.steppe.core.cluster.JobKey;
import java.util.Set;

/**
 * The namespace that a request addresses, from its {@code namespace} and {@code region} parameters.
 * A controller method receives one by declaring it.
 */
public record Scope(String namespace) {
  public static final String REGION = "global";
  public static final String DEFAULT_NAMESPACE = "default";

  /** Refuses a namespace or region that does not exist. Empty text stands for the default. */
  public static Scope of(String namespace, String region) {
    if (!region.isEmpty() && !region.equals(REGION)) {
      throw Bodies.invalid(
          "Region \"%s\" does not exist: a Steppe cluster is one region, \"%s\"."
              .formatted(region, REGION));
    }
    // While there is one namespace, "all of them" is that one.
    if (!Set.of("", "*", DEFAULT_NAMESPACE).contains(namespace)) {
      throw Bodies.invalid(
          "Namespace \"%s\" does not exist: only \"%s\" is supported."
              .formatted(namespace, DEFAULT_NAMESPACE));
    }
    return new Scope(DEFAULT_NAMESPACE);
  }

  static Scope from(Parameters parameters) {
    return of(parameters.text("namespace"), parameters.text("region"));
  }

  public JobKey job(String id) {
    return new JobKey(namespace, id);
  }
}
