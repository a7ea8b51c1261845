package dev.steppe.jobspec.job;

import static dev.steppe.jobspec.job.Effect.IN_PLACE;
import static dev.steppe.jobspec.job.Effect.REPLACE;
import static dev.steppe.jobspec.job.Field.Secret.BY_NAME;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A health check of a service. */
public record Check(
    @Field(identity = true, doc = "The check's name; `service: \"NAME\" check` unless set.")
        String name,
    @Field(required = true, doc = "How health is probed.") @Nullable Type type,
    @Field(doc = "The time between probes; at least 1s.") Duration interval,
    @Field(doc = "How long a probe may take; at least 1s.") Duration timeout,
    @Field(json = "PortLabel", doc = "The port to probe; the service's unless set.") String port,
    @Field(
            oneOf = {"host", "driver", "alloc", "alloc_ipv6"},
            doc =
                "Whose address to probe; the service's `address`, or else the node's, unless set.")
        String addressMode,
    @Field(sameAsUnset = "http", doc = "The scheme of an HTTP check; `http` unless set.")
        String protocol,
    @Field(doc = "The path of an HTTP check.") String path,
    @Field(sameAsUnset = "GET", doc = "The method of an HTTP check; `GET` unless set.")
        String method,
    @Field(secret = BY_NAME, doc = "The headers of an HTTP check.")
        Map<String, List<String>> header,
    @Field(doc = "The body of an HTTP check.") String body,
    @Field(json = "TLSServerName", doc = "The name to expect in the certificate.")
        String tlsServerName,
    @Field(json = "TLSSkipVerify", doc = "Accepts any certificate.") boolean tlsSkipVerify,
    @Field(json = "GRPCService", doc = "The service that a gRPC check asks about.")
        String grpcService,
    @Field(json = "GRPCUseTLS", doc = "Makes a gRPC check use TLS.") boolean grpcUseTls,
    @Field(doc = "The program of a script check.") String command,
    @Field(ordered = true, doc = "Its arguments.") List<String> args,
    @Field(json = "TaskName", doc = "The task in which a script check runs.") String task,
    @Field(effect = REPLACE, doc = "Lets the check through the Connect proxy.") boolean expose,
    @Field(
            oneOf = {"passing", "warning", "critical"},
            effect = IN_PLACE,
            doc = "The status before the first probe.")
        String initialStatus,
    @Field(min = 0, doc = "Passes in a row before the check counts as passing.")
        int successBeforePassing,
    @Field(min = 0, doc = "Failures in a row before it counts as a warning.")
        int failuresBeforeWarning,
    @Field(min = 0, doc = "Failures in a row before it counts as critical.")
        int failuresBeforeCritical,
    @Field(effect = IN_PLACE, doc = "A note for people, shown by Consul.") String notes,
    @Field(
            byDefault = "require_healthy",
            effect = IN_PLACE,
            doc = "How the check counts towards a deployment's health.")
        OnUpdate onUpdate,
    @Field(effect = IN_PLACE, doc = "Restarts the task when the check keeps failing.")
        @Nullable CheckRestart checkRestart) {

  public Check {
    header = Copy.ordered(header);
    args = List.copyOf(args);
  }

  /** What a check of that service is called when the job gives it no name. */
  public static String defaultName(String service) {
    return "service: \"" + service + "\" check";
  }

  /** How health is probed. */
  public enum Type {
    HTTP,
    TCP,
    GRPC,
    SCRIPT
  }

  /** Names that Nomad's JSON still carries. */
  record Extras(
      @Field(ignored = true, doc = "No longer used by Nomad.") String advertise,
      @Field(json = "Id", ignored = true, doc = "No longer used by Nomad.") String id) {}
}
