package dev.steppe.client;

import dev.failsafe.RetryPolicy;
import java.time.Duration;
import java.util.Optional;

/** A cluster's API. A request that fails throws a {@link ClientException}. */
public final class SteppeClient {
  private static final Duration OVERLOAD_LIMIT = Duration.ofSeconds(30);

  /** Comes back when overloaded servers say to. They have done nothing, so a write may too. */
  private static final RetryPolicy<Object> WHEN_OVERLOADED =
      RetryPolicy.builder()
          .handleIf(failure -> retryAfter(failure).isPresent())
          .withDelayFn(attempt -> retryAfter(attempt.getLastException()).orElseThrow())
          .withMaxRetries(-1)
          .withMaxDuration(OVERLOAD_LIMIT)
          .build();

  private final Transport http;

  /** The namespace, region and token may each be empty. */
  public SteppeClient(Servers servers, String namespace, String region, String token) {
    this(new Transport(servers, namespace, region, token.strip(), WHEN_OVERLOADED));
    if (!http.token().matches("[!-~]*")) {
      throw new ClientException(
          "The token holds a space or a character that no token has. Check -token and NOMAD_TOKEN.");
    }
  }

  private SteppeClient(Transport http) {
    this.http = http;
  }

  /** As it was given: a name, {@code *} or empty. */
  public String namespace() {
    return http.namespace();
  }

  /** The same cluster and token, about another namespace. */
  public SteppeClient in(String namespace) {
    return with(namespace, http.retries());
  }

  /** Repeats failed requests by this policy, and not only when the servers are overloaded. */
  public SteppeClient retrying(RetryPolicy<Object> policy) {
    return with(namespace(), policy);
  }

  /** Whether the server is Steppe and not Nomad. It is asked without the token. */
  public boolean isSteppe() {
    try {
      return new SteppeClient(http.servers(), "", "", "").cluster().services().find().isPresent();
    } catch (ApiException e) {
      if (e.isForbidden()) {
        return true;
      }
      throw e;
    }
  }

  public JobsApi jobs() {
    return new JobsApi(http);
  }

  public DeploymentsApi deployments() {
    return new DeploymentsApi(http);
  }

  public EvaluationsApi evaluations() {
    return new EvaluationsApi(http);
  }

  public AllocationsApi allocations() {
    return new AllocationsApi(http);
  }

  public NodesApi nodes() {
    return new NodesApi(http);
  }

  public ProposalsApi proposals() {
    return new ProposalsApi(http);
  }

  public WebhooksApi webhooks() {
    return new WebhooksApi(http);
  }

  public VariablesApi variables() {
    return new VariablesApi(http);
  }

  public VolumesApi volumes() {
    return new VolumesApi(http);
  }

  public AclApi acl() {
    return new AclApi(http);
  }

  public ClusterApi cluster() {
    return new ClusterApi(http);
  }

  private SteppeClient with(String namespace, RetryPolicy<Object> retries) {
    return new SteppeClient(
        new Transport(http.servers(), namespace, http.region(), http.token(), retries));
  }

  private static Optional<Duration> retryAfter(Throwable failure) {
    return failure instanceof ApiException refusal
        ? refusal.retryAfter().filter(pause -> pause.compareTo(OVERLOAD_LIMIT) <= 0)
        : Optional.empty();
  }
}
