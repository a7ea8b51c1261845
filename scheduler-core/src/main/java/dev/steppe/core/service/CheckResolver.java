package dev.steppe.core.service;

import dev.steppe.core.cluster.Report.Verdict;
import dev.steppe.jobspec.job.Check;
import dev.steppe.jobspec.job.CheckRestart;
import dev.steppe.jobspec.job.Service;
import dev.steppe.jobspec.text.HostPort;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Fills in the checks of one service, which {@code owner} declares. */
record CheckResolver(
    Endpoints endpoints, ServiceInterpolator values, String owner, Service service) {

  List<CheckInstance> resolve(String serviceId) {
    List<Check> checks = service.checks();
    List<String> distinctions =
        Disambiguation.of(
            checks, check -> values.text(check.name()) + check.type(), CheckResolver::subject);
    List<CheckInstance> instances = new ArrayList<>();
    for (int i = 0; i < checks.size(); i++) {
      instances.add(resolve(serviceId, checks.get(i), distinctions.get(i)));
    }
    instances.sort(Comparator.comparing(CheckInstance::id));
    return instances;
  }

  /** What a check is about, whatever its timing. */
  static String subject(Check check) {
    return Digest.of(
        8, check.port(), check.path(), check.grpcService(), check.command(), check.args());
  }

  private CheckInstance resolve(String serviceId, Check check, String distinction) {
    String name = values.text(check.name());
    CheckTarget target = target(check);
    return new CheckInstance(
        ServiceIds.check(serviceId, name, target.type(), distinction),
        name,
        target,
        check.interval(),
        check.timeout(),
        new CheckInstance.Thresholds(
            check.successBeforePassing(),
            check.failuresBeforeWarning(),
            check.failuresBeforeCritical()),
        check.initialStatus().isEmpty()
            ? null
            : Verdict.valueOf(check.initialStatus().toUpperCase(Locale.ROOT)),
        values.text(check.notes()),
        CheckInstance.OnUpdate.valueOf(check.onUpdate().name()),
        restart(check));
  }

  private CheckTarget target(Check check) {
    String label = values.text(check.port().isEmpty() ? service.port() : check.port());
    boolean atServiceAddress = check.addressMode().isEmpty() && !service.address().isEmpty();
    String host =
        atServiceAddress
            ? values.text(service.address())
            : endpoints.host(label, check.addressMode());
    int port = endpoints.port(label, check.addressMode());
    var tls = new CheckTarget.Tls(check.tlsSkipVerify(), values.text(check.tlsServerName()));
    return switch (Objects.requireNonNull(check.type(), "validation requires it")) {
      case HTTP ->
          new CheckTarget.Http(
              url(check, host, port),
              values.textOr(check.method(), "GET"),
              headers(check),
              values.text(check.body()),
              tls);
      case TCP -> new CheckTarget.Tcp(host, port);
      case GRPC ->
          new CheckTarget.Grpc(
              host, port, values.text(check.grpcService()), check.grpcUseTls(), tls);
      case SCRIPT -> new CheckTarget.Script(task(check), check.command(), check.args());
    };
  }

  private String url(Check check, String host, int port) {
    String path = values.text(check.path());
    return values.textOr(check.protocol(), "http")
        + "://"
        + HostPort.of(host, port)
        + (path.startsWith("/") ? path : "/" + path);
  }

  private Map<String, List<String>> headers(Check check) {
    Map<String, List<String>> headers = new TreeMap<>();
    check
        .header()
        .forEach((name, texts) ->
            headers.put(values.text(name), texts.stream().map(values::text).toList()));
    return headers;
  }

  private CheckInstance.@Nullable Restart restart(Check check) {
    CheckRestart restart = check.checkRestart();
    return restart == null || restart.limit() == 0
        ? null
        : new CheckInstance.Restart(
            task(check), restart.limit(), restart.grace(), restart.ignoreWarnings());
  }

  private String task(Check check) {
    if (!owner.equals(ServiceInstance.GROUP)) {
      return owner;
    }
    return check.task().isEmpty() ? service.task() : check.task();
  }
}
